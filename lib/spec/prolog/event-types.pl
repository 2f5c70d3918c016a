% Which events have which type. Each declaration is a fact:
%   declaration(Name, Parameters, Source, Guard).
% Its variables are cell(Value, Pattern), where a derived type may give a pattern that the value must fit.
% An event is json([Key=Value, ...]), a list, a number, string(Text), true, false or null.
% A text that spells a number is string(Text, Number).

% matches(+Type, +Arguments, +Event, -Bindings): the first way to match is the only one.
matches(Type, Arguments, Event, Bindings) :-
    cells(Arguments, [], Named, Cells),
    match(type(Type, Cells), Event), !,
    filled(Named, Bindings).

cells([], Named, Named, []).
cells([Argument|Arguments], Named0, Named, [cell(V, any)|Cells]) :-
    cell(Argument, V, Named0, Named1), cells(Arguments, Named1, Named, Cells).

cell(any, _, Named, Named).
cell(value(V), V, Named, Named).
cell(op(F, As), V, Named, Named) :- value(op(F, As), 0, V).
cell(name(X), V, Named0, Named) :- ( member(X=V, Named0) -> Named = Named0 ; Named = [X=V|Named0] ).

filled([], []).
filled([X=V|Named], Bindings) :- ( var(V) -> Bindings = Rest ; Bindings = [X=V|Rest] ), filled(Named, Rest).

% match(+Pattern, +Value): fills cells, once for each alternative that fits.
match(any, _).
match(value(Constant), V) :- covers(Constant, V).
match(cell(Held, Pattern), V) :-
    ( var(Held) -> Held = V ; Pattern == any -> covers(Held, V) ; true ), match(Pattern, V).
match(object(Fields), json(Pairs)) :- match_fields(Fields, Pairs).
match(item(First, Rest), [V|Vs]) :- match(First, V), match(Rest, Vs).
match(more, Vs) :- list(Vs).
match(or(P, Q), V) :- ( match(P, V) ; match(Q, V) ).
match(not(P), V) :- \+ match(P, V).
match(type(Name, Cells), V) :-
    declaration(Name, Parameters, Source, Guard), Parameters = Cells, match(Source, V), guard(Guard).

match_fields([], _).
match_fields([Key=Pattern|Fields], Pairs) :-
    ( member(Key=V, Pairs) -> match(Pattern, V) ), match_fields(Fields, Pairs).

% guard(+Data): one choice at each || leaves conditions that must all hold.
guard(value(Truth)) :- Truth == true, !.
guard(Data) :- conditions(Data, Conditions, []), settle(Conditions).

conditions(op('&&', [A, B]), Cs0, Cs) :- !, conditions(A, Cs0, Cs1), conditions(B, Cs1, Cs).
conditions(op('||', [A, B]), Cs0, Cs) :- !, ( conditions(A, Cs0, Cs) ; conditions(B, Cs0, Cs) ).
conditions(Condition, [Condition|Cs], Cs).

% settle(+Conditions): those that are left with an unknown count as true.
settle(Conditions) :-
    select(Condition, Conditions, Rest), decide(Condition, Holds), !, Holds == true, settle(Rest).
settle(_).

% decide(+Condition, -Holds): an equation with one unknown defines it. Fails if it is too early to say.
decide(Condition, Holds) :-
    ground(Condition), !, ( value(Condition, 1.0e-10, true) -> Holds = true ; Holds = false ).
decide(op(==, [L, R]), Holds) :-
    term_variables(L-R, [X]),
    (   ( L == value(X), Known = R ; R == value(X), Known = L ), ground(Known)
    ->  ( value(Known, 0, X) -> Holds = true ; Holds = false )
    ;   line(op(-, [L, R]), Line)
    ->  root(Line, X, Holds)
    ;   Holds = false
    ).

root(line(Slope, Offset), X, Holds) :-
    ( Slope =\= 0, calculate(-Offset / Slope, X) -> Holds = true ; abs(Offset) > 1.0e-10, Holds = false ).

% line(+Data, -Line): line(Slope, Offset) in the unknown, or else curve. Fails if a part has no value.
line(Data, line(0, V)) :- ground(Data), !, value(Data, 0, Given), as_number(Given, V).
line(value(_), line(1, 0)) :- !.
line(op(-, [A]), Line) :- !, line(op(-, [value(0), A]), Line).
line(op(F, [A, B]), Line) :-
    member(F, [+, -, *, /]), !, line(A, LA), line(B, LB),
    ( combine(F, LA, LB, S0, O0) -> calculate(S0, S), calculate(O0, O), Line = line(S, O) ; Line = curve ).
line(_, curve).

combine(+, line(S, O), line(T, P), S + T, O + P).
combine(-, line(S, O), line(T, P), S - T, O - P).
combine(*, line(S, O), line(T, P), S * P + T * O, O * P) :- ( S =:= 0 ; T =:= 0 ).
combine(/, line(S, O), line(T, P), S / P, O / P) :- T =:= 0.
