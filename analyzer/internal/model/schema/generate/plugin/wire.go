package plugin

import (
	"bytes"
	"reflect"

	"github.com/vmihailenco/msgpack/v5"
	"google.golang.org/protobuf/encoding/protowire"
)

// Unknown is a value that is known only after apply.
type Unknown struct{}

// EncodeMsgpack writes the extension that the protocol has for unknown values.
func (Unknown) EncodeMsgpack(encoder *msgpack.Encoder) error {
	return encoder.Encode(msgpack.RawMessage{0xd4, 0, 0})
}

func init() {
	const plain, refined = 0, 12
	for _, extension := range []int8{plain, refined} {
		msgpack.RegisterExtDecoder(extension, Unknown{}, func(decoder *msgpack.Decoder, _ reflect.Value, length int) error {
			return decoder.ReadFull(make([]byte, length))
		})
	}
}

// message is an encoded protocol buffer.
type message []byte

func (m message) withBytes(field protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), content)
}

// withValue adds a DynamicValue.
func (m message) withValue(field protowire.Number, value any) message {
	encoded, err := msgpack.Marshal(value)
	if err != nil {
		panic(err) // the values are plain
	}
	return m.withBytes(field, message(nil).withBytes(1, encoded))
}

// all returns the encoded values of a field, without their lengths.
func (m message) all(field protowire.Number) []message {
	var found []message
	for len(m) > 0 {
		number, kind, tagLength := protowire.ConsumeTag(m)
		_, _, length := protowire.ConsumeField(m)
		if length < 0 {
			break
		}
		if content := m[tagLength:length]; number == field {
			if kind == protowire.BytesType {
				content, _ = protowire.ConsumeBytes(content)
			}
			found = append(found, content)
		}
		m = m[length:]
	}
	return found
}

func (m message) one(field protowire.Number) message {
	if found := m.all(field); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (m message) number() int {
	n, _ := protowire.ConsumeVarint(m)
	return int(n)
}

// value decodes a DynamicValue.
func (m message) value() (any, error) {
	decoder := msgpack.NewDecoder(bytes.NewReader(m.one(1)))
	decoder.UseLooseInterfaceDecoding(true)
	return decoder.DecodeInterfaceLoose()
}

// path decodes an AttributePath.
func (m message) path() Path {
	var path Path
	for _, step := range m.all(1) {
		if index := step.one(3); index != nil {
			path = append(path, index.number())
		} else {
			path = append(path, string(step.one(1))+string(step.one(2)))
		}
	}
	return path
}
