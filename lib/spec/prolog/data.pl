% The values of data expressions: value(V), name(X) or op(Operator, Operands).

% value(+Data, +Tolerance, -Value): fails if there is none. Numbers within the tolerance are equal.
value(value(V), _, V).
value(op('&&', [A, B]), T, V) :- !, truth(A, T, First), ( First == true -> truth(B, T, V) ; V = false ).
value(op('||', [A, B]), T, V) :- !, truth(A, T, First), ( First == true -> V = true ; truth(B, T, V) ).
value(op(F, Operands), T, V) :- values(Operands, T, Xs), operation(F, Xs, T, Result), !, V = Result.

values([], _, []).
values([Data|Rest], T, [V|Vs]) :- value(Data, T, V), values(Rest, T, Vs).

truth(Data, T, V) :- value(Data, T, V), opposite(V, _).

opposite(true, false).
opposite(false, true).

unbound(name(_)).
unbound(op(_, Operands)) :- member(Data, Operands), unbound(Data).

operation(==, [X, Y], T, V) :- ( same(X, Y, T) -> V = true ; V = false ).
operation('!=', [X, Y], T, V) :- ( same(X, Y, T) -> V = false ; V = true ).
operation(F, [X, Y], T, V) :-
    comparison(F, Orders), order(X, Y, T, Order), ( member(Order, Orders) -> V = true ; V = false ).
operation(-, [long(_, X, R), long(_, Y, S)], _, V) :- calculate((X - Y) + (R - S), V).
operation(F, Xs, _, V) :- as_numbers(Xs, Ns), arithmetic(F, Ns, Formula), calculate(Formula, V).
operation(!, [X], _, V) :- opposite(X, V).
operation(list, Xs, _, Xs).
operation(F, [List|Xs], _, V) :- list(List), on_list(F, List, Xs, V).

comparison(<, [less]).
comparison(<=, [less, same]).
comparison(>, [more]).
comparison(>=, [more, same]).

% Two texts are the same only letter for letter. A number and a text are, if the text spells it exactly.
same(X, Y, T) :- number(X), number(Y), !, order(X, Y, T, same).
same(X, string(_, N), T) :- number(X), !, abs(N) =< 9007199254740991, order(X, N, T, same).
same(string(_, N), Y, T) :- number(Y), !, abs(N) =< 9007199254740991, order(N, Y, T, same).
same(long(Digits, _, _), string(Text, _), _) :- !, Digits == Text.
same(string(Text, _), long(Digits, _, _), _) :- !, Digits == Text.
same(X, Y, _) :- equal(X, Y).

order(string(X, N), string(Y, M), T, Order) :- N =:= M, N > 9007199254740991, !, order(string(X), string(Y), T, Order).
order(X, Y, T, Order) :-
    operation(-, [X, Y], T, Excess), !,
    ( Excess > T -> Order = more ; -Excess > T -> Order = less ; Order = same ).
order(string(X), string(Y), _, Order) :- ( X @> Y -> Order = more ; X @< Y -> Order = less ; Order = same ).

arithmetic(+, [X, Y], X + Y).
arithmetic(-, [X, Y], X - Y).
arithmetic(-, [X], -X).
arithmetic(*, [X, Y], X * Y).
arithmetic(/, [X, Y], X / Y).
arithmetic('%', [X, Y], sign(X) * (abs(X) - abs(Y) * floor(abs(X / Y)))).
arithmetic(^, [X, Y], X ** Y) :- ( X >= 0 ; Y =:= floor(Y) ).
arithmetic(abs, [X], abs(X)).
arithmetic(sin, [X], sin(X)).
arithmetic(cos, [X], cos(X)).
arithmetic(tan, [X], tan(X)).
arithmetic(sqrt, [X], sqrt(X)).
arithmetic(floor, [X], floor(X)).
arithmetic(ceil, [X], ceiling(X)).
arithmetic(round, [X], floor(X + 0.5)).
arithmetic(min, [X, Y], min(X, Y)).
arithmetic(max, [X, Y], max(X, Y)).

calculate(Formula, V) :- catch(V is float(Formula), error(evaluation_error(_), _), fail).

on_list(length, List, [], N) :- count(List, any, N).
on_list(countAbove, List, [X], N) :- as_number(X, Limit), count(List, above(Limit), N).
on_list(countBelow, List, [X], N) :- as_number(X, Limit), count(List, below(Limit), N).
on_list(push, List, [X], Window) :- on_list(push, List, [X, 20.0], Window).
on_list(push, List, [X, Given], Window) :-
    as_number(Given, Size), Size >= 1, Size =< 100000, Size =:= floor(Size),
    count(List, any, N), Excess is N + 1 - Size, slide(List, Excess, X, Window).

slide([], _, X, [X]).
slide([Old|List], Excess, X, Window) :-
    ( Excess > 0 -> Left is Excess - 1, slide(List, Left, X, Window) ; Window = [Old|Rest], slide(List, 0, X, Rest) ).

count(List, Test, N) :- count(List, Test, 0.0, N).

count([], _, N, N).
count([X|Xs], Test, N0, N) :- ( passes(Test, X) -> N1 is N0 + 1 ; N1 = N0 ), count(Xs, Test, N1, N).

passes(any, _).
passes(above(Limit), X) :- as_number(X, N), N > Limit.
passes(below(Limit), X) :- as_number(X, N), N < Limit.

% covers(+Value, +Other): they are equal, except that the objects of Other may have more keys.
covers(json(Fields), Other) :- !, Other = json(Pairs), covers_fields(Fields, Pairs).
covers([X|Xs], Other) :- !, Other = [Y|Ys], covers(X, Y), covers(Xs, Ys).
covers(long(Digits, _, _), long(Others, _, _)) :- !, Digits == Others.
covers(long(_, X, _), Y) :- !, number(Y), X =:= Y.
covers(X, long(_, Y, _)) :- !, number(X), X =:= Y.
covers(X, Y) :- ( number(X) -> number(Y), X =:= Y ; X == Y ).

covers_fields([], _).
covers_fields([Key=X|Fields], Pairs) :- ( member(Key=Y, Pairs) -> covers(X, Y) ), covers_fields(Fields, Pairs).

equal(X, Y) :- covers(X, Y), covers(Y, X).

% An integer past 2^53 is long(Digits, Nearest, Rest), where Nearest + Rest is its value.
as_number(X, N) :- ( number(X) -> N = X ; X = string(_, N) -> true ; X = long(_, N, _) ).

as_numbers([], []).
as_numbers([X|Xs], [N|Ns]) :- as_number(X, N), as_numbers(Xs, Ns).

list([]).
list([_|_]).

pairs([], [], []).
pairs([X|Xs], [V|Vs], [X=V|Pairs]) :- pairs(Xs, Vs, Pairs).

member(X, [X|_]).
member(X, [_|Xs]) :- member(X, Xs).

select(X, [X|Xs], Xs).
select(X, [Y|Xs], [Y|Rest]) :- select(X, Xs, Rest).
