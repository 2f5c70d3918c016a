import type { Mutant } from '../../lib/kernel/subject/mutant';

/** Model-labelled arguments that a mutant of an example gives the original's trace on every scenario of well-typed readings. */
const ARGUMENTS: [mutant: RegExp, argument: string][] = [
  [
    /wait for the dose to act: on start, (all the code was removed|.*'discard', -1)/,
    'neither undefined nor -1 is above 0',
  ],
  [
    /count high readings: on start, .*became .*\["/,
    'the text is never above 160, and leaves the window before a reading would',
  ],
  [
    /count high readings: `flow\.set\('readings', readings\);` was removed/,
    'the memory store holds the very array that was changed',
  ],
  [/high\?: .* became `.*"\d+"/, 'the count is a number, so the text is compared as a number'],
  [
    /how many high\?: `> 15` became `(>= 15|> 14)`/,
    'the rule before it takes 15, and the first match ends the search',
  ],
  [
    /the wire from output 3 to `back to normal`|back to normal: (all the code|.*'treating', true)/,
    'the window is full by then and its count moves by one, so both branches give a dose at the fourth high reading',
  ],
  [
    /Smart bin › alerts: `#time\(10 sec\)` became `#time\(/,
    'only arriving rows are selected, and nothing reads the window',
  ],
  [/Smart bin › alerts: `select` became `select (istream )?distinct`/, 'each delivery has one row'],
  [
    /Smart bin › alerts: `pattern \[ ?every b=Bin.* became `Bin\(/,
    'a filter takes the same events; only the order of different alerts within an instant changes',
  ],
];

export function equivalenceOf(mutant: Mutant): string | undefined {
  return (
    mutant.equivalent ??
    ARGUMENTS.find(([pattern]) => pattern.test(`${mutant.place}: ${mutant.description}`))?.[1]
  );
}
