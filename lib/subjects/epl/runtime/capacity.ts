import { withCommas } from '../../../base/text/words';
import type { EngineOptions } from '../engine';
import { Meter } from './meter';
import { intake } from '../values/intake';
import type { Reporter } from './dispatcher';
import type { Deployed } from './instance';
import { DEFAULT_MAX_BYTES, DEFAULT_MAX_RETAINED, WARNING_SHARE } from './limits';

/** State may pass the limit in bytes by this share before it is measured again. */
const SLACK = 1 / 16;
const FIRST_MEASURE = 1000;
const ROW_BYTES = 100;
/** Steps of this size never repeat, so each measurement takes another sample. */
const GOLDEN_RATIO = 0.618_033_988_75;

const megabytes = (bytes: number): string => `${withCommas(Math.round(bytes / 1e5) / 10)} MB`;
const sumOf = (amounts: number[]): number => amounts.reduce((sum, amount) => sum + amount, 0);

/** Holds an engine to its limits. A statement that missed events would give wrong rows, so it is stopped instead. */
export class Capacity {
  /** Events, groups and partial matches. */
  retained = 0;
  /** A statement, and all that would be wrong without it. */
  withDependents: (statement: Deployed) => Deployed[] = (statement) => [statement];
  readonly maxRows: number;
  private readonly overflowed = new Set<Deployed>();
  private readonly maxRetained: number;
  private readonly maxBytes: number;
  private warned = false;
  /** Nothing is done until there are more items than this, or until that many more bytes have come in. */
  private checkAbove = 0;
  private allowance: number;
  private measureAbove = FIRST_MEASURE;
  private phase = 0;
  /** A sample counts a shared event twice. This is by how much, when all was last measured. */
  private correction = 1;

  constructor(
    options: EngineOptions,
    private readonly statements: readonly Deployed[],
    private readonly reporter: Reporter,
  ) {
    this.maxRetained = options.maxRetained ?? DEFAULT_MAX_RETAINED;
    this.maxBytes = options.maxBytes ?? DEFAULT_MAX_BYTES;
    this.maxRows = Math.floor(this.maxBytes / ROW_BYTES);
    this.allowance = this.maxBytes * WARNING_SHARE;
  }

  /** For a statement that has passed `maxRows`. It is stopped at the next `check`. */
  stopSoon(statement: Deployed): void {
    this.overflowed.add(statement);
    this.checkAbove = -1;
  }

  get bytes(): number {
    return Math.round(sumOf(this.measure(this.phase)) * this.correction);
  }

  /** After each event or instant. */
  check(): void {
    this.allowance -= intake.bytes;
    intake.bytes = 0;
    if (this.retained > this.checkAbove || this.allowance < 0) this.enforce();
  }

  private enforce(): void {
    for (const statement of this.overflowed)
      this.stop(
        statement,
        `was stopped, and gives no more rows: its join made over ${withCommas(this.maxRows)} rows at once`,
      );
    this.overflowed.clear();
    const { maxRetained } = this;
    const items = (count: number): string => `${withCommas(count)} events, groups and partial matches`;
    while (
      this.isOver(
        this.statements.map(({ retained }) => retained),
        maxRetained,
        items,
      )
    );
    if (this.retained > this.measureAbove || this.allowance < 0) this.enforceBytes();
    const next = this.warned ? maxRetained : Math.ceil(maxRetained * WARNING_SHARE) - 1;
    this.checkAbove = Math.min(next, this.measureAbove);
  }

  private enforceBytes(): void {
    const { maxBytes } = this;
    this.phase = (this.phase + GOLDEN_RATIO) % 1;
    const sampled = this.measure(this.phase);
    let amounts = sampled.map((bytes) => bytes * this.correction);
    if (sumOf(amounts) > maxBytes) {
      amounts = this.measure();
      this.correction = sumOf(amounts) / sumOf(sampled);
    }
    while (this.isOver(amounts, maxBytes, megabytes)) {
      amounts = this.measure();
      this.correction = 1;
    }
    const bytes = sumOf(amounts);
    this.allowance = Math.max((this.warned ? 1 : WARNING_SHARE) * maxBytes - bytes, maxBytes * SLACK);
    const growth = Math.min(1, this.allowance / (bytes + 1));
    this.measureAbove = Math.max(this.retained * (1 + growth), FIRST_MEASURE);
  }

  private measure(phase?: number): number[] {
    const meter = new Meter(phase);
    return this.statements.map(({ instances }) => meter.measure(instances));
  }

  /** If the statements' amounts are over the limit together, it stops the one that keeps the most. */
  private isOver(amounts: number[], limit: number, text: (amount: number) => string): boolean {
    const total = sumOf(amounts);
    if (total < limit * WARNING_SHARE) return false;
    const largest = amounts.reduce((most, amount) => Math.max(most, amount), 0);
    const most = this.statements[amounts.indexOf(largest)];
    if (!most || most.stopped) return false;
    if (total > limit) {
      this.stop(
        most,
        `was stopped, and gives no more rows: it keeps ${text(largest)}, and the limit is ${text(limit)}`,
      );
      return true;
    }
    if (!this.warned)
      this.reporter.warn(
        `${text(total)} are retained, and the limit is ${text(limit)}; ${most.info.name} keeps the most`,
        most.at,
      );
    this.warned = true;
    return false;
  }

  private stop(full: Deployed, message: string): void {
    const stopping = this.withDependents(full).filter(({ stopped }) => !stopped);
    // From the last, so that a context finds its statements stopped, and asks them for no last rows.
    for (const statement of stopping.toReversed()) statement.halt();
    for (const statement of stopping) {
      const told = statement === full ? message : `was stopped too, as it depends on ${full.info.name}`;
      this.reporter.error(told, statement.at, statement);
    }
  }
}
