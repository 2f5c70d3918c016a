% For messages only: no verdict depends on these.

% expects(+Expression, +Which, -Use): an event type that stands first.
% Which is `possible` for all of them, or `due` for those in parts that do not let the trace end.
expects(A, Which, Use) :- \+ ( Which == due, halts(A) ), first(A, Which, Use).

first(use(Type, Arguments), _, use(Type, Arguments)).
first(then(A, B), W, Use) :- ( expects(A, W, Use) ; halts(A), expects(B, W, Use) ).
first(A, W, Use) :- operand(A, Part), expects(Part, W, Use).

operand(either(A, B), Part) :- member(Part, [A, B]).
operand(shuffle(A, B), Part) :- member(Part, [A, B]).
operand(both(A, B), Part) :- member(Part, [A, B]).
operand(filter(_, A, B), Part) :- member(Part, [A, B]).
operand(numeric(A, _), A).
operand(star(A), A).
operand(plus(A), A).
operand(optional(A), A).
operand(closure(A), A).
operand(times(A, N), A) :- N > 0.
operand(let(_, A), A).
operand(A, Meant) :- unfold(A, Meant).
