// The calls that report conditions from inside function code. Each hands back the value that it is given.
import type { AnyNode } from 'acorn';
import type { ConditionLog, Place } from '../../../analysis/conditions/log';
import { attempt } from '../../../analysis/terms/term';
import type { Mark } from '../instrument';
import { pointKind } from '../points';
import { isFunction, type Syntax } from '../syntax';
import { CodeTerms } from '../watch/terms';
import { canWrap, variableReader, type Variables } from '../wrapping';
import { constantIn, Origins } from './origins';

/** The variable that holds a `CodeListener`. */
export const LISTENER = '__shakedown_';

/** What a site can see: the values that were kept on the way to it, and the variables around it. */
export interface SiteScope {
  log: ConditionLog;
  kept: unknown[];
  read: Variables;
}

/** Throws if the value cannot be had. */
export type Operand = (scope: SiteScope) => unknown;

type Report = (scope: SiteScope, value: unknown) => void;

export interface Site {
  /** Once nothing is left to learn at these, it is heard no more. With none, it always is. */
  places: Place[];
  report: Report;
}

const NO_VARIABLES: Variables = () => undefined;

/** What the code of one function node calls in one run. */
export class CodeListener implements SiteScope {
  readonly kept: unknown[] = [];
  read = NO_VARIABLES;
  private readonly closed: Uint8Array;

  constructor(
    private readonly sites: Site[],
    readonly log: ConditionLog,
  ) {
    this.closed = new Uint8Array(sites.length);
  }

  keep(slot: number, value: unknown): unknown {
    return (this.kept[slot] = value);
  }

  hear(index: number, value: unknown, read = NO_VARIABLES): unknown {
    if (this.closed[index] === 0) this.report(index, value, read);
    return value;
  }

  second(_: unknown, value: unknown): unknown {
    return value;
  }

  private report(index: number, value: unknown, read: Variables): void {
    const { places, report } = this.sites[index] as Site;
    this.read = read;
    attempt(() => report(this, value), undefined);
    if (places.length > 0 && !places.some((place) => this.log.isOpen(place))) this.closed[index] = 1;
  }
}

const isExpression = ({ type }: AnyNode): boolean => /(Expression|Literal|^Identifier)$/.test(type);

/** Collects the sites of one piece of code, and the marks that call them. */
export class SitePlan {
  readonly sites: Site[] = [];
  readonly marks = new Map<AnyNode, Mark>();
  readonly origins: Origins;
  private readonly terms: CodeTerms;
  private slots = 0;

  constructor(
    readonly element: string,
    readonly syntax: Syntax,
  ) {
    this.origins = new Origins(syntax);
    this.terms = new CodeTerms(syntax.code);
  }

  sourceOf({ start, end }: AnyNode): string {
    return this.syntax.code.slice(start, end);
  }

  /** The value that the real code gets. The node must be a plain operand or argument, which no error quotes. */
  kept(node: AnyNode): Operand {
    const constant = constantIn(node);
    if (constant) return () => constant[0];
    const slot = this.slots++;
    this.wrap(node, `keep(${slot},`, ')');
    return ({ kept }) => kept[slot];
  }

  /** The value as worked out beside the real code, if it can be. The site must name the node among those that it reads. */
  worked(node: AnyNode): Operand | undefined {
    const term = this.terms.receiver(node);
    return term && (({ read }) => term.value(read));
  }

  /** Reports the value of an expression, once it has one. */
  after(node: AnyNode, places: Place[], report: Report, reads: AnyNode[] = []): void {
    const [index, reader] = this.register(places, report, reads);
    this.wrap(node, `hear(${index},`, `${reader})`);
  }

  /** Reports shortly before the node is evaluated, which may throw. */
  before(node: AnyNode, places: Place[], report: Report, reads: AnyNode[]): void {
    const { syntax } = this;
    for (let host: AnyNode | undefined = node; host; host = syntax.parentOf(host)) {
      if (isFunction(host) || host.type === 'ClassBody') return;
      const kind = isExpression(host) ? undefined : pointKind(host, syntax);
      if (!kind && !(isExpression(host) && canWrap(host, syntax))) continue;
      const [index, reader] = this.register(places, report, reads);
      const call = `${LISTENER}.hear(${index},0${reader})`;
      // The point's own call has put braces around a statement that stands alone.
      if (kind) this.mark(host, `${call};`, '');
      else this.wrap(host, `second(${call},`, ')');
      return;
    }
  }

  private register(places: Place[], report: Report, reads: AnyNode[]): [index: number, reader: string] {
    if (reads.length === 0) return [this.sites.push({ places, report }) - 1, ''];
    const { source, guarded } = variableReader(reads, this.syntax);
    const guarding: Report = (scope, value) => {
      scope.read = guarded(scope.read);
      report(scope, value);
    };
    return [this.sites.push({ places, report: guarding }) - 1, `,${source}`];
  }

  private wrap(node: AnyNode, opening: string, closing: string): void {
    // The commas of a sequence would part it into arguments.
    const [left, right] = node.type === 'SequenceExpression' ? ['(', ')'] : ['', ''];
    this.mark(node, ` ${LISTENER}.${opening}${left}`, right + closing);
  }

  private mark(node: AnyNode, opening: string, closing: string): void {
    const outer = this.marks.get(node) ?? { opening: '', closing: '' };
    this.marks.set(node, { opening: outer.opening + opening, closing: closing + outer.closing });
  }
}
