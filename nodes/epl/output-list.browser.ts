import type { StatementInfo } from '../../lib/subjects/epl/engine';
import { defaultOutputs } from '../../app/node-logic/epl/settings';

interface Choice {
  name: string;
  chosen: boolean;
  /** The output that it had when the form opened, whose wires stay with it. */
  port?: number;
}

/** The tick boxes that give statements their outputs. They follow the query as it is edited. */
export class OutputList {
  private choices: Choice[];
  /** Those that an edit took away, which may come back. */
  private readonly gone = new Map<string, Choice>();
  private started = false;

  constructor(
    private readonly box: JQuery,
    private readonly saved: string[],
    private readonly ports: number,
  ) {
    this.choices = saved.map((name, port) => ({ name, chosen: true, port }));
    this.draw();
  }

  get chosen(): string[] {
    return this.choices.filter(({ chosen }) => chosen).map(({ name }) => name);
  }

  /** Whether the outputs are those that the form opened with. */
  get unmoved(): boolean {
    const chosen = this.choices.filter((choice) => choice.chosen);
    return chosen.length === this.ports && chosen.every(({ port }, index) => port === index);
  }

  follow(statements: StatementInfo[]): void {
    const usual = defaultOutputs(statements);
    const first = !this.started;
    this.started = true;
    if (first && this.saved.length === 0) {
      this.choices = usual.map((name, port) => ({
        name,
        chosen: true,
        port: port < this.ports ? port : undefined,
      }));
    }
    const names = statements.map(({ name }) => name);
    const present = new Map(this.choices.map((choice) => [choice.name, choice]));
    const lost = this.choices.filter(({ name }) => !names.includes(name));
    const added = names.filter((name) => !present.has(name) && !this.gone.has(name));
    // As many new names as lost ones is a renaming, and the wires stay.
    const renamed = lost.length === added.length && !first;
    if (!renamed) for (const choice of lost) this.gone.set(choice.name, choice);
    const next = names.map((name): Choice => {
      const before =
        present.get(name) ?? this.gone.get(name) ?? (renamed ? lost[added.indexOf(name)] : undefined);
      this.gone.delete(name);
      return before ? { ...before, name } : { name, chosen: !first && usual.includes(name) };
    });
    // Outputs follow the order of the query, unless a flow file gave another and nothing was edited.
    const order = ({ port }: Choice): number => port ?? Infinity;
    const inOrder = next.filter(({ chosen }) => chosen).every((choice, index) => choice.port === index);
    this.choices = first && !inOrder ? next.toSorted((a, b) => order(a) - order(b) || 0) : next;
    if (this.chosen.length === 0)
      for (const choice of this.choices) choice.chosen = usual.includes(choice.name);
    this.draw();
  }

  private draw(): void {
    const { chosen } = this;
    const labels = this.choices.map((choice) => {
      const tick = $('<input type="checkbox">')
        .prop({ checked: choice.chosen, disabled: choice.chosen && chosen.length === 1 })
        .css({ width: 'auto', margin: '0 4px 0 0' })
        .on('change', () => {
          choice.chosen = !choice.chosen;
          this.draw();
        });
      const number = choice.chosen ? `${chosen.indexOf(choice.name) + 1}. ` : '';
      const label = $('<label>').css({ width: 'auto', margin: '0 16px 2px 0' });
      return label.append(tick, $('<span>').text(number + choice.name));
    });
    this.box.empty().append(labels);
    if (chosen.length > 0) $('#node-input-outputs').val(JSON.stringify(this.moves()));
  }

  /** As the editor wants it: each old output's new place or -1, and any key that is no number for a new one. */
  private moves(): Record<string, number> {
    const moves: Record<string, number> = {};
    for (let port = 0; port < this.ports; port++) moves[port] = -1;
    this.choices
      .filter(({ chosen }) => chosen)
      .forEach(({ port }, index) => (moves[port ?? `new${index}`] = index));
    return moves;
  }
}
