// Tests in YAML. docs/reference/tests.md has the format. `model.ts` and `sentences.ts` also work in a browser.
//
// `findScenarios` gives each test, or each row of its table, as a `TestScenario`. Several share one `file`, so tell
// them apart by `name`, and change or delete one only through `saveTests`, by `scenario.test.name`.

/** `Test` and its steps, as plain JSON. `partsOf(step)` gives `{verb, body}`. */
export * from './model';

/** `readTests(source)`: a file's tests, checked, each with its lines and scenarios. It throws an `InputError` with the place. */
export { readTests, type ReadTest } from './read';

export {
  /** `formatTest(test)`: its YAML, as one item of a file's list. */
  formatTest,
  /**
   * `saveTests(file, tests, replacing?)`: puts them at the end of the file, or in the place of the test with that name.
   * With no tests it deletes that one, and a file that is left empty. The other tests and comments keep their text.
   * It refuses a test that is not valid, or whose name is taken.
   */
  saveTests,
  /** `withTests(source, tests, replacing?)`: the same, as the file's new text. */
  withTests,
  /** `addTests(file, tests)`: adds those that the file lacks, with a number after a name that is taken. Gives their names. */
  addTests,
} from './write';

export {
  /**
   * `testFromScenario(scenario, {name, trace?, errors?})`. Without a trace, add what must hold yourself:
   * `{never: {error: true, since: 'start'}}`, `{never: {name, payload, since: 'start'}}`, or
   * `{expect: {name, payload, count: 1, since: 'start'}}`. Any uncaught error fails a test, unless it has `allowErrors`.
   */
  testFromScenario,
  type Conversion,
  /** `expectationOf(event)`: the body of an `expect` or a `never` for one event of a trace. */
  expectationOf,
  /** `inputOf(line)`: the step for one line of a scenario. */
  inputOf,
  /** `durationOf(milliseconds)`: as `wait` and `within` take it. */
  durationOf,
} from './from-scenario';

/** `sentencesOf(test, labelOf?)` gives `{given, steps, notes}`, and `sentenceOf(step)` one sentence. */
export { sentenceOf, sentencesOf, type LabelOf, type Sentences } from './sentences';
