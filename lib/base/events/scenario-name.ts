/** Whether a name makes a file that every system accepts, and that `--scenario` finds. */
export function isScenarioName(name: string): boolean {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,79}$/u.test(name) && !/\.expected$/i.test(name);
}
