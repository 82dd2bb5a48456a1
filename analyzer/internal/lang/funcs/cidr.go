package funcs

import (
	"errors"
	"math/big"
	"net"
	"regexp"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"
)

var leadingZeros = regexp.MustCompile(`(^|[./:])0+(\d)`)

// withoutLeadingZeros reads 010 as ten, as Terraform does and Go refuses to.
func withoutLeadingZeros(address string) string {
	return leadingZeros.ReplaceAllString(address, "${1}${2}")
}

func parsePrefix(s string) (*net.IPNet, error) {
	_, network, err := net.ParseCIDR(s)
	if err != nil {
		_, network, err = net.ParseCIDR(withoutLeadingZeros(s))
	}
	if err != nil {
		return nil, errors.New("invalid CIDR expression")
	}
	return network, nil
}

func wholeNumber(args []cty.Value, i int) (*big.Int, error) {
	f := args[i].AsBigFloat()
	if !f.IsInt() || f.MantExp(nil) > 8*net.IPv6len {
		return nil, function.NewArgErrorf(i, "must be a whole number that fits in an address")
	}
	n, _ := f.Int(nil)
	return n, nil
}

func cidrHost(args []cty.Value) (cty.Value, error) {
	network, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	n, err := wholeNumber(args, 1)
	if err != nil {
		return cty.NilVal, err
	}
	host, err := cidr.HostBig(network, n)
	return cty.StringVal(host.String()), err
}

func cidrNetmask(prefix string) (string, error) {
	network, err := parsePrefix(prefix)
	if err != nil {
		return "", err
	}
	if network.IP.To4() == nil {
		return "", errors.New("an IPv6 prefix has no netmask")
	}
	return net.IP(network.Mask).String(), nil
}

func cidrSubnet(args []cty.Value) (cty.Value, error) {
	network, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	var bits int16
	if err := gocty.FromCtyValue(args[1], &bits); err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	n, err := wholeNumber(args, 2)
	if err != nil {
		return cty.NilVal, err
	}
	subnet, err := cidr.SubnetBig(network, int(bits), n)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(subnet.String()), nil
}

func cidrSubnetsFunc() function.Function {
	return function.New(&function.Spec{
		Params:       []function.Parameter{text("prefix")},
		VarParam:     new(number("newbits")),
		Type:         function.StaticReturnType(cty.List(cty.String)),
		RefineResult: notNull,
		Impl:         cidrSubnets,
	})
}

// cidrSubnets puts each subnet at the first boundary of its size after the one before.
func cidrSubnets(args []cty.Value, _ cty.Type) (cty.Value, error) {
	network, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	ones, width := network.Mask.Size()
	var subnets []cty.Value
	used := new(big.Int) // addresses, from the network's start
	for i := 1; i < len(args); i++ {
		var bits int
		if err := gocty.FromCtyValue(args[i], &bits); err != nil || bits < 1 || bits > width-ones {
			return cty.NilVal, function.NewArgErrorf(i, "must extend the prefix by 1 to %d bits", width-ones)
		}
		size := new(big.Int).Lsh(big.NewInt(1), uint(width-ones-bits))
		position := new(big.Int).Add(used, size)
		position.Sub(position, big.NewInt(1)).Div(position, size)
		if position.BitLen() > bits {
			return cty.NilVal, function.NewArgErrorf(i, "not enough remaining address space")
		}
		used.Mul(position, size).Add(used, size)
		subnet, err := cidr.SubnetBig(network, bits, position)
		if err != nil {
			return cty.NilVal, function.NewArgError(i, err)
		}
		subnets = append(subnets, cty.StringVal(subnet.String()))
	}
	return listOf(cty.String, subnets), nil
}

func cidrContains(args []cty.Value) (cty.Value, error) {
	outer, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	first, last, err := addressRange(args[1].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	if (first.To4() == nil) != (outer.IP.To4() == nil) {
		return cty.NilVal, errors.New("address family mismatch")
	}
	return cty.BoolVal(outer.Contains(first) && outer.Contains(last)), nil
}

// addressRange takes a prefix or a single address.
func addressRange(s string) (first, last net.IP, err error) {
	if ip := net.ParseIP(withoutLeadingZeros(s)); ip != nil && !strings.Contains(s, "/") {
		return ip, ip, nil
	}
	network, err := parsePrefix(s)
	if err != nil {
		return nil, nil, err
	}
	first, last = cidr.AddressRange(network)
	return first, last, nil
}
