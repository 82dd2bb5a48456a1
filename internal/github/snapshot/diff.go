package snapshot

import (
	"path"
	"slices"
)

// Changed returns the sorted paths of the files and links that differ between
// two snapshots, or that only one has. It reads no file, and is never nil.
func Changed(base, head *Snapshot) ([]string, error) {
	d := differ{base: base, head: head, changed: []string{}}
	err := d.compare(".", base.root(), head.root())
	slices.Sort(d.changed)
	return d.changed, err
}

type differ struct {
	base, head *Snapshot
	changed    []string
}

// compare takes the zero entry for one that is absent.
func (d *differ) compare(name string, before, after entry) error {
	if before.hash == after.hash && before.Type() == after.Type() {
		return nil
	}
	if isFile(before) || isFile(after) {
		d.changed = append(d.changed, name)
	}
	olds, err := d.base.children(before)
	if err != nil {
		return err
	}
	news, err := d.head.children(after)
	for err == nil && len(olds)+len(news) > 0 {
		switch {
		case len(news) == 0 || len(olds) > 0 && olds[0].name < news[0].name:
			err, olds = d.compare(path.Join(name, olds[0].name), olds[0], entry{}), olds[1:]
		case len(olds) == 0 || news[0].name < olds[0].name:
			err, news = d.compare(path.Join(name, news[0].name), entry{}, news[0]), news[1:]
		default:
			err, olds, news = d.compare(path.Join(name, news[0].name), olds[0], news[0]), olds[1:], news[1:]
		}
	}
	return err
}

func isFile(e entry) bool { return e.hash != "" && !e.IsDir() }
