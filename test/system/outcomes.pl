% Reads [Facts, Events] again and again, and answers each with one line of outcomes.
:- dynamic declaration/4, equation/3.

serve :-
    prompt(_, ''), repeat, read(Case),
    ( Case = [Facts, Events] -> judge(Facts, Events), nl, flush_output, fail ; ! ).

judge(Facts, Events) :-
    retractall(declaration(_, _, _, _)), retractall(equation(_, _, _)), maplist(assertz, Facts),
    Main = ref('Main', [], []), verdict(Main),
    call_with_inference_limit(outcomes(Events, Main), 2000000, _), !.

outcomes([], _).
outcomes([Event|Events], State) :-
    ( monitor(State, Event, Next) -> verdict(Next) ; Next = State, write('refused ') ),
    outcomes(Events, Next).

verdict(State) :- ( halts(State) -> write('accepted ') ; write('pending ') ).
