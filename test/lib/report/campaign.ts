export const CODE = 'let dose = 0;\nif (glucose > 160) dose = 1;';

export function resultOf(status, mutant = {}, more = {}) {
  const start = CODE.indexOf('>');
  return {
    mutant: {
      id: status,
      operator: 'EqualityOperator',
      place: 'Cloud › decide',
      element: 'n1',
      description: '`> 160` became `>= 160`',
      source: 'Cloud/decide.js',
      start,
      end: start + 1,
      replacement: '>=',
      change: null,
      ...mutant,
    },
    status,
    coveredBy: [],
    detections: [],
    testsCompleted: 0,
    grades: status === 'NoCoverage' ? ['unreached', 'unreached'] : [null, null],
    ...more,
  };
}

const detected = (scenario, by, reason) => ({
  coveredBy: ['low', 'high'],
  detections: [{ scenario, by, reason }],
  testsCompleted: scenario === 'low' ? 1 : 2,
  grades: scenario === 'low' ? ['killed', null] : ['reached', 'killed'],
});

const GRADES = { K: 'killed', c: 'changed', r: 'reached', '.': 'unreached', '?': null };

/** A campaign from its rows, such as `Kr?`, run in their order. The scenarios are a, b, c and so on. */
export function campaignWithRows(rows, search = {}) {
  const scenarios = [...rows[0]].map((_, at) => String.fromCharCode(97 + at));
  const results = rows.map((row, index) => {
    const killers = scenarios.filter((_, at) => row[at] === 'K');
    return resultOf(
      killers.length > 0 ? 'Killed' : row.includes('?') ? 'Pending' : 'Survived',
      { id: `${index}` },
      {
        grades: [...row].map((mark) => GRADES[mark]),
        detections: killers.map((scenario) => ({ scenario, by: 'trace', reason: 'it differs' })),
        testsCompleted: row.replace(/[^Kc]/g, '').length,
      },
    );
  });
  const order = results.filter(({ status }) => status !== 'Pending').map(({ mutant }) => mutant.id);
  return campaignOf({ scenarios, results, search: { strategy: 'all', seed: 1, order, ...search } });
}

/** Of 100 mutants, 20 are never reached. Time was up when 40 of the others had run, and 30 of those were killed. */
export function cutCampaign() {
  const many = (count, status, more) =>
    Array.from({ length: count }, (_, at) => resultOf(status, { id: `${status} ${at}` }, more));
  const results = [
    ...many(20, 'NoCoverage'),
    ...many(30, 'Killed', detected('high', 'trace', 'it differs')),
    ...many(10, 'Survived', { testsCompleted: 2, grades: ['changed', 'changed'] }),
    ...many(40, 'Pending'),
  ];
  return campaignOf({ results, search: { strategy: 'all', seed: 1, order: [], stopped: { fair: true } } });
}

/** One mutant of each status, unless others are given. */
export function campaignOf(more = {}) {
  return {
    subject: 'flows.json',
    oracle: 'trace',
    scenarios: ['low', 'high'],
    sources: { 'Cloud/decide.js': { language: 'javascript', text: CODE } },
    warnings: [],
    search: { strategy: 'all', seed: 1, order: ['Killed', 'Timeout', 'Survived', 'NoCoverage'] },
    results: [
      resultOf('Killed', {}, detected('high', 'trace', 'the pump got 0, not 1')),
      resultOf('Timeout', {}, detected('low', 'runaway', 'an endless loop')),
      resultOf('Survived', {}, { coveredBy: ['low'], testsCompleted: 1, grades: ['changed', 'unreached'] }),
      resultOf('NoCoverage', { place: 'Cloud › alarm' }),
      resultOf('CompileError', { invalid: 'Unexpected token' }),
      resultOf('Ignored', { equivalent: 'It is the same number.' }),
      resultOf('Pending'),
    ],
    ...more,
  };
}
