import assert from 'node:assert/strict';
import { OPERATORS } from '../../../../../lib/subjects/epl/mutants/operators';
import { spliced } from '../../../../../lib/base/text/splice';
import { mutantsOf, SCHEMAS } from './support';

const pattern = (text) => `select * from pattern [«${text}»]`;
const where = (text) => `select * from A#keepall where «${text}»`;
const SUB = '(select n from B#keepall)';
const AGGREGATES = ['max', 'min', 'avg', 'sum', 'count', 'median', 'stddev', 'avedev'];

// A query, then what the part in «» becomes. A mutant marked ≡ is equivalent, and one marked ✗ does not compile.
const EXAMPLES: Record<string, string[][]> = {
  PFP: [
    [pattern('every A -> B -> A'), 'every (A -> B -> A)'],
    [pattern('every (A -> B)'), 'every A -> B'],
    [pattern('A -> B where timer:within(2)'), '(A -> B) where timer:within(2)'],
    [pattern('A -> B'), '(A -> B) ≡'],
  ],
  PGR: [
    [pattern('A -> B where timer:within(2 sec)'), 'A -> B'],
    [pattern('(every a=A) while (a.n < 3)'), '(every a=A)'],
  ],
  PNR: [[pattern('A and not B'), 'A and B']],
  POC: [
    [pattern('every a=A -> b=B -> A'), 'every b=B -> a=A -> A'],
    [pattern('every A -> B or A'), 'every (B or A) -> A'],
    [pattern('a=A -> B(id = a.id)'), 'B(id = a.id) -> a=A ✗'],
  ],
  POM: [
    [pattern('timer:interval(1 min 5 sec)'), 'timer:interval(1 min 6 sec)', 'timer:interval(1 min 4 sec)'],
    [pattern('timer:at(*, 8, *, *, *)'), 'timer:at(*, 9, *, *, *)', 'timer:at(*, 7, *, *, *)'],
    [pattern('A where timer:within(5 sec)')],
    [
      "select * from pattern [timer:schedule(iso: «'R3/PT15M'»)]",
      "'R4/PT15M'",
      "'R2/PT15M'",
      "'R3/PT16M'",
      "'R3/PT14M'",
    ],
    ['select * from pattern [timer:schedule(period: «2 hours», repetitions: 3)]', '3 hours', '1 hours'],
  ],
  PRE: [
    ['select a.id from «pattern [every a=A(n > 1) -> B]#time(5)»', 'A(n > 1)#time(5) as a'],
    ['select b.id from «pattern [A -> b=B]»', 'A ✗'],
  ],
  WLM: [
    ['select * from A#«length(5)»', 'length(6)', 'length(4)'],
    ['select * from A.win:«length_batch(1)»', 'length_batch(2)', 'length_batch(0) ✗'],
  ],
  WTM: [
    ['select * from A#«time(5 sec)»', 'time(6 sec)', 'time(4 sec)'],
    ['select * from A#«time_batch(1.5)»', 'time_batch(2.5)', 'time_batch(0.5)'],
  ],
  WBL: [
    ['select * from A#«length_batch(5)»', 'length(5)'],
    ['select * from A#«length(5)»', 'length_batch(5)'],
  ],
  WBT: [
    ["select * from A#«time_batch(5 sec, 'FORCE_UPDATE')»", 'time(5 sec)'],
    ['select * from A.win:«time(5 sec)»', 'time_batch(5 sec)'],
  ],
  IWR: [
    ['create schema Box(parts A[]); select * from «Box[parts where n > 1]»', 'Box[parts]'],
    ['«update istream A set n = 0 where n < 0»', 'update istream A set n = 0'],
    ['select * from «A where n > 1 limit 1»', 'A limit 1'],
    ['select * from «A // all\nwhere n > 1 limit 1»', 'A // all\n limit 1'],
    ['select sum(n) from «A having sum(n) > 1»'],
  ],
  ICN: [[where('n > 1 or t < 2'), 'not (n > 1 or t < 2)']],
  RAF: [
    [
      'select «max(n)» as m from A',
      'max(distinct n) ≡',
      ...AGGREGATES.slice(1).flatMap((name) => [`${name}(n)`, `${name}(distinct n)`]),
    ],
    ['select «count(*), max(n, 1)» from A'],
  ],
  RAO: [[where('n*-1 > t'), 'n+-1 > t', 'n- -1 > t', 'n/-1 > t', 'n%-1 > t']],
  RBR: [
    [where('n between 1 and 5'), '(n > 1 and n <= 5)', '(n >= 1 and n < 5)', 'n not between 1 and 5'],
    [where('n not between 1 and 5'), 'not (n > 1 and n <= 5)', 'not (n >= 1 and n < 5)', 'n between 1 and 5'],
  ],
  RGR: [
    [
      'select «id, sum(n) from A group by id»',
      'min(id) as id, sum(n) from A',
      'max(id) as id, sum(n) from A',
    ],
    ['select sum(n) from A group by «id, t»', 't', 'id'],
  ],
  RJR: [
    [
      'select * from A#keepall a «join» B#keepall b on a.n = b.n',
      'left outer join',
      'right outer join',
      'full outer join',
    ],
  ],
  RLM: [[where("id like '%a_'"), "id like '_a_'", "id like '%a%'"], [where("id like 'a!%' escape '!'")]],
  RLA: [
    [where('id like "a"'), 'id like "%a"', 'id like "_a"', 'id like "a%"', 'id like "a_"'],
    [where("id like '%\\'%'"), "id like '_%\\'%'", "id like '%\\'%_'"],
  ],
  RAW: [[where("id like '%a_'"), "id like 'a_'"], [where("id like 'a%'")]],
  RBW: [[where("id like '%a_'"), "id like '%a'"], [where("id like 'a\\\\%'")]],
  RLO: [
    [
      where('n > 1 and n < 5 and t > 0 or t < 9'),
      'n > 1 or n < 5 or t > 0 or t < 9',
      'n > 1 and n < 5 and t > 0 and t < 9',
    ],
    [pattern('A or B or A'), 'A and B and A'],
  ],
  RNO: [
    ['create expression ceiling { «5» }', '6', '4'],
    ['select «0.1, 2.0f» from A#time(5 sec)', '1.1, 2.0f', '-0.9, 2.0f', '0.1, 3.0f', '0.1, 1.0f'],
    ['select «n-0» from A#time(5)', 'n-1', 'n- -1'],
    ['select «9007199254740993L» from A', '9007199254740994L', '9007199254740992L'],
  ],
  RNW: [[where('id is null or n is not null'), 'id is not null or n is not null', 'id is null or n is null']],
  ROM: [['select * from A order by «n desc, t»', 'n asc, t', 'n desc, t asc ≡', 'n desc, t desc']],
  ROS: [['select * from A order by «n desc, t, id»', 't, n desc, id', 'n desc, id, t']],
  RRO: [['select * from A(«n <> 1»)', 'n = 1', 'n < 1', 'n <= 1', 'n > 1', 'n >= 1']],
  RRR1: [
    ['select «cast(n as long)» from A', 'instanceof(n, long)'],
    ['select «instanceof(n, int, long)» from A', 'cast(n, int)'],
    ['select «prevwindow(n)» from A#length(2)', 'prevcount(n)'],
    ['select «prevcount(n)» from A#length(2)', 'prevwindow(n)'],
  ],
  RRR2: [
    ['select «prior(2, n)» from A#length(3)', 'prev(2, n)', 'prevtail(2, n)'],
    ['select «prev(n)» from A#length(3)', 'prevtail(n)', 'prior(1, n)'],
  ],
  RSC: [
    [
      '«select» n from A',
      'select distinct',
      'select istream ≡',
      'select istream distinct',
      'select rstream',
      'select rstream distinct',
    ],
    [
      '«select irstream distinct» n from A',
      'select',
      'select distinct',
      'select irstream',
      'select rstream',
      'select rstream distinct',
    ],
  ],
  RSR1: [
    [
      where(`n > any ${SUB}`),
      `exists ${SUB}`,
      `not exists ${SUB}`,
      `n in ${SUB}`,
      `n not in ${SUB}`,
      `n > all ${SUB}`,
      `n > some ${SUB} ≡`,
    ],
  ],
  RSR2: [
    [
      where(`n in ${SUB}`),
      ...['exists', 'not exists', 'n not in', 'n = all', 'n = any', 'n = some'].map(
        (start) => `${start} ${SUB}`,
      ),
    ],
    [where('n in (1, 2)')],
  ],
  RSR3: [
    [where(`exists ${SUB}`), `not exists ${SUB}`],
    [where(`not exists ${SUB}`), `exists ${SUB}`],
    [where(`true = exists ${SUB}`), `true = (not exists ${SUB})`],
  ],
  RTU: [['select * from A output every «5 sec»', '5 milliseconds', '5 minutes', '5 hours', '5 days']],
  PCR: [[pattern('every a=A -> A@consume(2)'), 'every a=A -> A']],
  RIM: [
    ['select current_timestamp.«before»(5L) as b from A', 'after', 'meets'],
    ['select current_timestamp.«coincides»(5L) as b from A', 'during'],
  ],
  RLG: [
    ['select «sum(n, group_by: id)» as s from A', 'sum(n)'],
    [
      'select count(*) as c from A group by grouping sets(«id, (id, n), ()»)',
      '(id, n), ()',
      'id, ()',
      'id, (id, n)',
    ],
  ],
};

describe('the operators of MuEPL', () => {
  it('are the 34 of the paper and 3 more, each with examples', () => {
    assert.deepEqual(Object.keys(OPERATORS), Object.keys(EXAMPLES));
    assert.equal(Object.keys(OPERATORS).length, 37);
  });

  for (const [operator, examples] of Object.entries(EXAMPLES)) {
    it(operator, () => {
      for (const [query, ...expected] of examples) {
        const [before, part, after] = (SCHEMAS + query).split(/[«»]/);
        const text = before + part + after;
        const shown = mutantsOf(text)
          .filter((mutant) => mutant.operator === operator)
          .map((mutant) => {
            const edited = spliced(text, mutant);
            assert.ok(edited.startsWith(before) && edited.endsWith(after), edited);
            const mark = (mutant.invalid ? ' ✗' : '') + (mutant.equivalent ? ' ≡' : '');
            return edited.slice(before.length, edited.length - after.length) + mark;
          });
        assert.deepEqual(shown, expected, query);
      }
    });
  }
});

describe('the mutants of a module', () => {
  const HOT = "@name('hot') select id from A(t > 40, n = 1);";

  it('say where they are and what changed', () => {
    const mutants = mutantsOf(SCHEMAS + HOT);
    assert.deepEqual(new Set(mutants.map(({ place }) => place)), new Set(['q.epl:2: hot']));
    assert.ok(mutants.some(({ description }) => description === '`t > 40` became `t >= 40`'));
  });

  it('share a site with the other variants of their location', () => {
    const sites = mutantsOf(SCHEMAS + HOT).flatMap(({ operator, site }) => (operator === 'RRO' ? site : []));
    assert.deepEqual(sites, [...Array(5).fill(sites[0]), ...Array(5).fill(sites[5])]);
    assert.notEqual(sites[0], sites[5]);
  });

  it('keep their ids when the layout or another statement changes', () => {
    const ids = (text) => mutantsOf(text).map(({ id }) => id);
    const first = ids(`${SCHEMAS}${HOT} select n from B(n > 1)`);
    const later = ids(
      `${SCHEMAS}select t + 1 from A;\n${HOT.replace(', ', ', // only one\n')}\nselect n\nfrom B(n>1)`,
    );
    assert.deepEqual(later.slice(-first.length), first);
    assert.equal(new Set(later).size, later.length);
  });

  it('reach into subqueries, contexts, triggers and row patterns', () => {
    const statements = [
      'select (select n from B(n > 1)#lastevent) as m from A',
      'create context C start A(n > 1) end after 5 sec',
      'create window W#keepall as A; on B delete from W where t > 1',
      'select * from A match_recognize (measures X.n as n pattern (X) define X as X.n > 1)',
    ];
    for (const statement of statements)
      assert.equal(mutantsOf(SCHEMAS + statement).filter(({ operator }) => operator === 'RRO').length, 5);
  });
});
