package evidence

import (
	"errors"
	"math/big"
	"strings"
)

// These keep the arithmetic on a hostile sum cheap.
const (
	maxSumLength = 500 // bytes
	maxDigits    = 30
	maxExponent  = 600
	maxBits      = 1 << 14
)

var (
	errNotASum    = errors.New("cannot be read as arithmetic such as 40*12=480")
	errTooLarge   = errors.New("is too large to recompute")
	errZeroDivide = errors.New("divides by zero")
)

// An expression is a number, or an operator with its operands.
type expression struct {
	operator    byte // one of + - * / ^, or 0 for a number
	left, right *expression
	number      *big.Rat
	percent     bool // the number was written with %, and is a hundredth of that
	negated     bool
}

// parseSum reads "40*12=480". The stated result is nil if there is none. Of "a=b=c" it reads the first side that
// computes something, and the last that is only a number.
func parseSum(text string) (e *expression, stated *token, err error) {
	if len(text) > maxSumLength {
		return nil, nil, errTooLarge
	}
	tokens, err := tokenize(text)
	if err != nil {
		return nil, nil, err
	}
	p := parser{tokens: tokens}
	for {
		side := p.terms()
		switch {
		case side == nil:
			return nil, nil, errNotASum
		case side.operator == 0:
			stated = &token{number: side.number, step: p.last.step, percent: side.percent}
		case e == nil:
			e = side
		}
		if !p.take("=") {
			break
		}
	}
	if e == nil || len(p.tokens) > 0 {
		return nil, nil, errNotASum
	}
	return e, stated, nil
}

// A parser reads an expression by recursive descent. Its methods return nil if the tokens make none.
type parser struct {
	tokens []token
	symbol byte  // the last that was taken
	last   token // the last number
}

func (p *parser) take(symbols string) bool {
	if len(p.tokens) == 0 || strings.IndexByte(symbols, p.tokens[0].symbol) < 0 {
		return false
	}
	p.symbol = p.tokens[0].symbol
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) terms() *expression   { return p.chain("+-", p.factors) }
func (p *parser) factors() *expression { return p.chain("*/", p.power) }

func (p *parser) power() *expression {
	e := p.chain("^", p.operand)
	if e != nil && e.operator == '^' && e.left.operator == '^' { // people disagree on what 2^3^2 is
		return nil
	}
	return e
}

func (p *parser) chain(operators string, operand func() *expression) *expression {
	e := operand()
	for e != nil && p.take(operators) {
		e = &expression{operator: p.symbol, left: e}
		e.right = operand()
		if e.right == nil {
			return nil
		}
	}
	return e
}

func (p *parser) operand() *expression {
	switch {
	case p.take("-"):
		e := p.operand()
		if e != nil {
			e.negated = !e.negated
		}
		return e
	case p.take("("):
		e := p.terms()
		if !p.take(")") {
			return nil
		}
		return e
	case len(p.tokens) == 0 || p.tokens[0].number == nil:
		return nil
	}
	p.last = p.tokens[0]
	p.tokens = p.tokens[1:]
	return &expression{number: p.last.number, percent: p.last.percent}
}

// evaluate computes the exact value.
func (e *expression) evaluate() (*big.Rat, error) {
	result := new(big.Rat)
	if e.operator == 0 {
		result.Set(e.number)
	} else if err := e.apply(result); err != nil {
		return nil, err
	}
	if e.negated {
		result.Neg(result)
	}
	if result.Num().BitLen()+result.Denom().BitLen() > maxBits {
		return nil, errTooLarge
	}
	return result, nil
}

func (e *expression) apply(result *big.Rat) error {
	left, err := e.left.evaluate()
	if err != nil {
		return err
	}
	right, err := e.right.evaluate()
	if err != nil {
		return err
	}
	switch e.operator {
	case '+':
		result.Add(left, right)
	case '-':
		result.Sub(left, right)
	case '*':
		result.Mul(left, right)
	case '/':
		if right.Sign() == 0 {
			return errZeroDivide
		}
		result.Quo(left, right)
	case '^':
		if !right.IsInt() || right.Sign() < 0 || right.Cmp(big.NewRat(maxExponent, 1)) > 0 ||
			int64(left.Num().BitLen()+left.Denom().BitLen())*right.Num().Int64() > maxBits {
			return errTooLarge
		}
		result.SetFrac(new(big.Int).Exp(left.Num(), right.Num(), nil), new(big.Int).Exp(left.Denom(), right.Num(), nil))
	}
	return nil
}

// numbers returns the numbers of the expression from left to right.
func (e *expression) numbers() []*expression {
	if e.operator == 0 {
		return []*expression{e}
	}
	return append(e.left.numbers(), e.right.numbers()...)
}

func (e *expression) isAddition() bool { return e.operator == '+' || e.operator == '-' }

// termCount returns how many terms the expression adds up.
func (e *expression) termCount() int {
	if !e.isAddition() {
		return 1
	}
	return e.left.termCount() + e.right.termCount()
}

func (e *expression) has(operators string) bool {
	return e.operator != 0 &&
		(strings.IndexByte(operators, e.operator) >= 0 || e.left.has(operators) || e.right.has(operators))
}

// String writes the expression with no spaces, and with the brackets that it needs.
func (e *expression) String() string {
	text := ""
	switch {
	case e.operator != 0:
		text = e.left.bracketed(e.left.rank() < e.rank()) + string(e.operator) +
			e.right.bracketed(e.right.rank() <= e.rank() || e.right.negated)
	case e.percent:
		text = decimal(new(big.Rat).Mul(e.number, big.NewRat(100, 1))) + "%"
	default:
		text = decimal(e.number)
	}
	switch {
	case !e.negated:
		return text
	case e.operator == 0:
		return "-" + text
	}
	return "-(" + text + ")"
}

func (e *expression) bracketed(needed bool) string {
	if needed {
		return "(" + e.String() + ")"
	}
	return e.String()
}

// rank says how tightly the operator binds.
func (e *expression) rank() int {
	return map[byte]int{'+': 1, '-': 1, '*': 2, '/': 2, '^': 3, 0: 4}[e.operator]
}

// decimal writes a number exactly if it has twelve decimals at most, and otherwise to six.
func decimal(number *big.Rat) string {
	decimals, exact := number.FloatPrec()
	if !exact || decimals > 12 {
		decimals = 6
	}
	return number.FloatString(decimals)
}

// hasTerm reports whether a number is added or subtracted by itself, and is no part of a product.
func (e *expression) hasTerm(n *expression) bool {
	return e == n || e.isAddition() && (e.left.hasTerm(n) || e.right.hasTerm(n))
}
