import type { JsonPath } from '../../input/json';

/** What is wrong with a test, at a path within it. The reader knows the path's line. */
export class TestError extends Error {
  constructor(
    reason: string,
    readonly path: JsonPath = [],
  ) {
    super(reason);
  }
}
