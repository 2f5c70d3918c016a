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
    ...more,
  };
}

const detected = (scenario, by, reason) => ({
  coveredBy: ['low', 'high'],
  detections: [{ scenario, by, reason }],
  testsCompleted: scenario === 'low' ? 1 : 2,
});

/** One mutant of each status, unless others are given. */
export function campaignOf(more = {}) {
  return {
    subject: 'flows.json',
    oracle: 'trace',
    scenarios: ['low', 'high'],
    sources: { 'Cloud/decide.js': { language: 'javascript', text: CODE } },
    warnings: [],
    results: [
      resultOf('Killed', {}, detected('high', 'trace', 'the pump got 0, not 1')),
      resultOf('Timeout', {}, detected('low', 'runaway', 'an endless loop')),
      resultOf('Survived', {}, { coveredBy: ['low'], testsCompleted: 1 }),
      resultOf('NoCoverage', { place: 'Cloud › alarm' }),
      resultOf('CompileError', { invalid: 'Unexpected token' }),
      resultOf('Ignored', { equivalent: 'It is the same number.' }),
      resultOf('Pending'),
    ],
    ...more,
  };
}
