% Times the rules on a file of JSON events. Prints the CPU seconds of each block, one to a line.
:- use_module(library(http/json)).

rate(File, Fill, Blocks, Length) :-
    read_file_to_string(File, Text, []), open_string(Text, In),
    consume(Fill, In, ref('Main', [], []), State),
    blocks(Blocks, Length, In, State).

blocks(0, _, _, _) :- !.
blocks(Count, Length, In, State) :-
    statistics(cputime, Began), consume(Length, In, State, Next), statistics(cputime, Ended),
    Seconds is Ended - Began, format("~9f~n", [Seconds]),
    Left is Count - 1, blocks(Left, Length, In, Next).

consume(0, _, State, State) :- !.
consume(Count, In, State, Last) :-
    json_read(In, Event), monitor(State, Event, Next), !,
    Left is Count - 1, consume(Left, In, Next, Last).
