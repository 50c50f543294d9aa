package findings

import "warpline/isa"

// unexplained is time spent on useful work by a part that is far from its limit.
const unexplained Kind = ""

// A ledger has an account for each cause, in the order in which they were first charged.
type ledger []*cause

// A cause is what has been charged to one kind, and for which instructions.
type cause struct {
	kind    Kind
	share   float64
	charges []charge
}

// A charge is an amount that an instruction is to blame for.
type charge struct {
	site   *site
	amount float64
}

func sum(charges []charge) (total float64) {
	for _, c := range charges {
		total += c.amount
	}
	return total
}

// add charges a kind. The site is nil if no instruction is to blame.
func (l *ledger) add(kind Kind, s *site, amount float64) {
	if !(amount > 0) {
		return
	}
	account := l.find(kind)
	if account == nil {
		account = &cause{kind: kind}
		*l = append(*l, account)
	}
	account.share += amount
	if s != nil {
		account.charges = append(account.charges, charge{s, amount})
	}
}

func (l *ledger) find(kind Kind) *cause {
	for _, c := range *l {
		if c.kind == kind {
			return c
		}
	}
	return nil
}

func (l *ledger) share(kind Kind) float64 {
	if c := l.find(kind); c != nil {
		return c.share
	}
	return 0
}

// spread charges a kind, and blames some instructions in proportion.
func (l *ledger) spread(kind Kind, among []charge, amount float64) {
	total := sum(among)
	if total <= 0 {
		l.add(kind, nil, amount)
		return
	}
	for _, c := range among {
		l.add(kind, c.site, amount*c.amount/total)
	}
}

func (l *ledger) total() (total float64) {
	for _, c := range *l {
		total += c.share
	}
	return total
}

// merge adds another ledger, scaled to a total.
func (l *ledger) merge(other ledger, total float64) {
	scale := ratio(total, other.total())
	for _, c := range other {
		l.spread(c.kind, c.charges, c.share*scale)
	}
}

// worst returns the costliest instruction of the costliest line, or nil. One line of source is
// often many instructions, as when a loop is unrolled.
func (c *cause) worst() *site {
	type line struct {
		source isa.Position
		line   int
	}
	lineOf := func(s *site) line {
		if s.Source.Line > 0 {
			return line{source: s.Source}
		}
		return line{line: s.Line}
	}
	byLine, bySite := map[line]float64{}, map[*site]float64{}
	for _, charge := range c.charges {
		byLine[lineOf(charge.site)] += charge.amount
		bySite[charge.site] += charge.amount
	}
	var worst *site
	for _, charge := range c.charges {
		s := charge.site
		if worst == nil || byLine[lineOf(s)] > byLine[lineOf(worst)] || lineOf(s) == lineOf(worst) && bySite[s] > bySite[worst] {
			worst = s
		}
	}
	return worst
}

// ratio divides, and gives 0 where there is nothing to divide by.
func ratio[N int64 | float64](a, b N) float64 {
	if b <= 0 {
		return 0
	}
	return float64(a) / float64(b)
}
