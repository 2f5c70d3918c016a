% What an RML expression means. The specification is given as facts:
%   equation(Name, Parameters, Body).
% numeric(Use, Names) is a use that binds variables with which the specification goes on to calculate.
% Bindings are lists of Name=Value. A variable is name(X) until value(V) is put in its place.

% monitor(+State, +Event, -Next): the event is legal, and Next must hold of the rest of the trace.
monitor(State, Event, Next) :- step(State, Event, Next, _), !, \+ stuck(Next).

% step(+Expression, +Event, -Rest, -Bindings). The left operand gets first refusal.
step(all, _, all, []).
step(use(Type, Arguments), E, empty, S) :- matches(Type, Arguments, E, S).
step(numeric(Use, Names), E, R, S) :-
    step(Use, E, R, S), \+ ( member(X, Names), member(X=V, S), \+ as_number(V, _) ).
step(then(A, B), E, R, S) :-
    ( step(A, E, A1, S) -> then(A1, B, R) ; halts(A), step(B, E, R, S) ).
step(either(A, B), E, R, S) :-
    ( step(A, E, R, S) -> true ; step(B, E, R, S) ).
step(shuffle(A, B), E, R, S) :-
    ( step(A, E, A1, S) -> shuffle(A1, B, R) ; step(B, E, B1, S), shuffle(A, B1, R) ).
step(both(A, B), E, R, S) :-
    step(A, E, A1, SA), step(B, E, B1, SB), merge(SA, SB, S), both(A1, B1, R).
step(filter(T, A, B), E, R, S) :-
    (   step(T, E, _, ST)
    ->  step(A, E, A1, SA), merge(ST, SA, S), filter(T, A1, B, R)
    ;   step(B, E, B1, S), filter(T, A, B1, R)
    ).
step(star(A), E, R, S) :- step(A, E, A1, S), then(A1, star(A), R).
step(plus(A), E, R, S) :- step(star(A), E, R, S).
step(optional(A), E, R, S) :- step(A, E, R, S).
step(times(A, N), E, R, S) :-
    N > 0, step(A, E, A1, S),
    ( N > 1 -> M is N - 1, then(A1, times(A, M), R) ; R = A1 ).
step(closure(A), E, R, S) :- step(A, E, A1, S), closure(A1, R).
step(let(X, A), E, R, S) :-
    step(A, E, A1, SA),
    ( select(X=V, SA, S) -> substitute(A1, [X=V], R) ; S = SA, let(X, A1, R) ).
step(if(C, A, B), E, R, S) :- unfold(if(C, A, B), Branch), step(Branch, E, R, S).
step(ref(N, As, P), E, R, S) :- unfold(ref(N, As, P), Body), step(Body, E, R, S).

% halts(+Expression): the trace may end here. Where data has no value, that must hold whatever the data.
halts(A) :- halts(A, given).

halts(empty, _).
halts(all, _).
halts(star(_), _).
halts(optional(_), _).
halts(closure(_), _).
halts(then(A, B), D) :- halts(A, D), halts(B, D).
halts(both(A, B), D) :- halts(A, D), halts(B, D).
halts(shuffle(A, B), D) :- halts(A, D), halts(B, D).
halts(filter(_, A, B), D) :- halts(A, D), halts(B, D).
halts(either(A, B), D) :- ( halts(A, D) -> true ; halts(B, D) ).
halts(plus(A), D) :- halts(A, D).
halts(times(A, N), D) :- ( N =:= 0 -> true ; halts(A, D) ).
halts(let(_, A), D) :- halts(A, D).
halts(if(C, A, B), D) :-
    ( D == given, unfold(if(C, A, B), Branch) -> halts(Branch, D) ; halts(A, whatever), halts(B, whatever) ).
halts(ref(N, As, P), D) :-
    (   D == given, unfold(ref(N, As, P), Body)
    ->  halts(Body, D)
    ;   equation(N, Parameters, Written), pairs(Parameters, As, _), halts(Written, whatever)
    ).

% unfold(+Expression, -Meant): fails if a condition or an argument has no value.
unfold(if(Condition, A, B), Branch) :-
    value(Condition, 0, Truth),
    ( Truth == true -> Branch = A ; Truth == false, Branch = B ).
unfold(ref(Name, Arguments, Pending), Body) :-
    equation(Name, Parameters, Written),
    values(Arguments, 0, Values), pairs(Parameters, Values, Given),
    override(Pending, Given, S), substitute(Written, S, Body).

% stuck(+Expression): a part that it cannot do without waits on data that will never have a value.
stuck(then(A, _)) :- stuck(A).
stuck(closure(A)) :- stuck(A).
stuck(let(_, A)) :- stuck(A).
stuck(filter(_, A, B)) :- ( stuck(A) ; stuck(B) ).
stuck(shuffle(A, B)) :- ( stuck(A) ; stuck(B) ).
stuck(both(A, B)) :- ( stuck(A) ; stuck(B) ).
stuck(if(C, A, B)) :- ( unfold(if(C, A, B), Branch) -> stuck(Branch) ; \+ unbound(C) ).
stuck(ref(N, As, P)) :-
    ( unfold(ref(N, As, P), Body) -> stuck(Body) ; \+ values(As, 0, _), \+ unbound(op(list, As)) ).

% substitute(+Term, +Bindings, -Result): a reference keeps the bindings for its equation's body.
substitute(T, [], T) :- !.
substitute(name(X), S, R) :- !, ( member(X=V, S) -> R = value(V) ; R = name(X) ).
substitute(value(V), _, value(V)) :- !.
substitute(let(X, A), S, let(X, A1)) :- !, without(X, S, Outer), substitute(A, Outer, A1).
substitute(ref(N, As, P), S, ref(N, As1, P1)) :- !, substitute_each(As, S, As1), override(S, P, P1).
substitute(T, S, R) :- T =.. [F|Parts], substitute_each(Parts, S, Parts1), R =.. [F|Parts1].

substitute_each([], _, []).
substitute_each([T|Ts], S, [R|Rs]) :- substitute(T, S, R), substitute_each(Ts, S, Rs).

% merge(+Bindings, +Others, -Both): fails if they disagree on a variable.
merge([], S, S).
merge([X=V|Rest], S, [X=V|Merged]) :-
    ( select(X=W, S, Others) -> equal(V, W) ; Others = S ), merge(Rest, Others, Merged).

% override(+Bindings, +Stronger, -Both)
override([], S, S).
override([X=V|Rest], S, Both) :-
    ( member(X=_, S) -> override(Rest, S, Both) ; override(Rest, [X=V|S], Both) ).

without(X, S, Rest) :- ( select(X=_, S, Rest) -> true ; Rest = S ).

% These build what remains of an expression, and drop the parts that are finished.
then(empty, B, B) :- !.
then(A, empty, A) :- !.
then(then(A, B), C, then(A, Rest)) :- !, then(B, C, Rest).
then(A, B, then(A, B)).

shuffle(empty, B, B) :- !.
shuffle(A, empty, A) :- !.
shuffle(A, B, shuffle(A, B)).

both(all, B, B) :- !.
both(A, all, A) :- !.
both(A, B, both(A, B)).

filter(_, all, all, all) :- !.
filter(T, A, B, filter(T, A, B)).

closure(all, all) :- !.
closure(closure(A), closure(A)) :- !.
closure(A, closure(A)).

let(_, empty, empty) :- !.
let(_, all, all) :- !.
let(X, A, let(X, A)).
