moved {
  from = module.topic_2
  to   = module.topic_2[0]
}
