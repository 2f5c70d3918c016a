// A script as a scenario for the user's own files, whose names and ids may differ between the versions.
import { isJsonObject, toJsonLines, type Json } from '../../base/input/json';
import { digest } from '../../base/structures/digests';
import {
  both,
  VERSIONS,
  type Both,
  type VersionedPart,
  type Versions,
} from '../../kernel/comparison/versions';
import { slug } from '../improve/names';
import { allStepsOf, type Script } from '../inputs/script';
import { linesOf, textOf } from '../inputs/text';
import type { Witness } from './result';

const LONGEST_NAME = 40;

type Choose = (part: VersionedPart) => string | undefined;

const inBoth: Choose = ({ names }) => names.new.find((name) => names.old.includes(name));

export class Spelling {
  private readonly parts = new Map<string, VersionedPart>();
  private readonly tabs = new Map<string, VersionedPart>();

  constructor({ parts }: Versions) {
    for (const part of parts.values())
      for (const name of [part.channels.old, part.channels.new, part.id])
        (part.role === 'tab' ? this.tabs : this.parts).set(name, part);
  }

  /** Whether each of these channels has a name that means it in both files. */
  areShared(channels: string[]): boolean {
    return channels.every((channel) => this.spell(this.parts, channel, inBoth) !== undefined);
  }

  /** One text that plays on both, if there can be one. Else a text of what each version is `given`. */
  witnessOf(script: Script, given: Both<Script>, place: string, summary: string): Witness {
    const [comment, aligned] = [`${place}: ${summary}.`, textOf(script)];
    const name = `${slug(place.split(' › ').at(-1) as string, LONGEST_NAME)}-${digest(aligned + comment)}`;
    const lines = both((version) => allStepsOf(given[version]).length);
    const isForBoth = VERSIONS.every((version) => lines[version] === allStepsOf(script).length);
    const text = isForBoth ? this.textOf(script, comment, inBoth) : undefined;
    if (text !== undefined) return { name, text, aligned };
    const apart = both(
      (version) => this.textOf(given[version], comment, ({ id, names }) => names[version][0] ?? id) as string,
    );
    return { name, text: lines.old > lines.new ? apart.old : apart.new, apart, aligned };
  }

  /** For a user's scenario, which may have the names of either file: by each, what the runs of both call it. */
  aliases(): { inputs: Record<string, string>; tabs: Record<string, string> } {
    const of = (all: Map<string, VersionedPart>): Record<string, string> =>
      Object.fromEntries(
        // Where a name has gone to another part, the new version decides.
        VERSIONS.flatMap((version) =>
          [...new Set(all.values())].flatMap(({ id, names, channels }) =>
            names[version].map((name) => [name, channels.old === channels.new ? channels.new : id]),
          ),
        ),
      ) as Record<string, string>;
    const renamed = (names: Record<string, string>): Record<string, string> =>
      Object.fromEntries(Object.entries(names).filter(([name, meant]) => name !== meant));
    return { inputs: renamed(of(this.parts)), tabs: renamed(of(this.tabs)) };
  }

  private spell(all: Map<string, VersionedPart>, name: string, choose: Choose): string | undefined {
    const part = all.get(name);
    return part ? choose(part) : name;
  }

  private textOf(script: Script, comment: string, choose: Choose): string | undefined {
    const missing: string[] = [];
    const spell = (all: Map<string, VersionedPart>, name: string): string =>
      this.spell(all, name, choose) ?? (missing.push(name), name);
    const focus = script.settings?.focus?.map((channel) => spell(this.parts, channel));
    const withTab = (control: Json | undefined): Json | undefined =>
      isJsonObject(control) && typeof control.tab === 'string'
        ? { ...control, tab: spell(this.tabs, control.tab) }
        : control;
    const lines = linesOf({ ...script, settings: { ...script.settings, focus } }, comment).map((line) => ({
      ...line,
      channel: line.channel && spell(this.parts, line.channel),
      control: withTab(line.control),
    }));
    return missing.length === 0 ? toJsonLines(lines) : undefined;
  }
}
