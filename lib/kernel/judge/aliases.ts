// The names by which a specification may know a part, besides the channel that traces have today.
import type { Approval } from '../../base/events/event';
import { isJsonObject, type Json } from '../../base/input/json';
import { addTo } from '../../base/structures/groups';
import type { EventNames, Form, Observation } from '../../spec/session';
import type { EventDetails, NamedPart } from '../subject';

export class Aliases {
  private readonly byId = new Map<string, string>();
  private readonly named = new Set<string>();
  private readonly debug = new Set<string | undefined>();
  private readonly showingTopics = new Set<string | undefined>();
  private readonly byChannel = new Map<string, string[]>();
  /** The channels that a name stands for, where it is not one itself, or was another part's when approved. */
  private readonly meanings = new Map<string, string[]>();

  constructor(parts: NamedPart[], approval: Approval | undefined) {
    const namesakes = new Map<string, NamedPart[]>();
    for (const part of parts) {
      if (part.role === 'tab') continue;
      if (part.role === 'debug') this.debug.add(part.channel);
      if (part.showsTopic) this.showingTopics.add(part.channel);
      this.byId.set(part.id, part.channel);
      if (part.name && part.name !== part.id) this.named.add(part.id);
      if (part.id !== part.channel) this.meanings.set(part.id, [part.channel]);
      if (part.name && part.name !== part.channel) addTo(namesakes, part.name, part);
    }
    const channels = new Set(parts.map(({ channel }) => channel));
    const names = new Set(namesakes.keys());
    for (const part of parts) if (part.label && !names.has(part.label)) addTo(namesakes, part.label, part);
    for (const [name, all] of namesakes) {
      if (channels.has(name) || this.meanings.has(name)) continue;
      // With no record of which came first, a debug part that shares the name of a source or an output is the newcomer.
      const real = all.filter(({ role }) => role === 'source' || role === 'output');
      this.meanings.set(
        name,
        (real.length > 0 ? real : all).map(({ channel }) => channel),
      );
    }
    for (const [name, channel] of Object.entries({ ...approval?.inputs, ...approval?.outputs }))
      this.meanings.set(name, [channel]);
    for (const [name, meant] of this.meanings)
      for (const channel of meant) addTo(this.byChannel, channel, name);
  }

  /** All the names that mean this channel's part. Its own comes first, unless that means another part. */
  of(channel: string): string[] {
    const others = this.byChannel.get(channel) ?? [];
    return this.meanings.has(channel) && others.length > 0 ? others : [channel, ...others];
  }

  namesFor(names: EventNames): EventNames {
    const named = (channels: string[] = []): string[] => channels.flatMap((channel) => this.of(channel));
    return { ...names, known: named(names.known), outputs: named(names.outputs) };
  }

  /** An event under all its names. `unjudged` are the channels that only what names them may see. */
  observationOf(event: Json, details: EventDetails, unjudged?: Set<string>): Observation {
    const { origin = 'line', isStanding, also = [], heardBy = [] } = details;
    const written = origin === 'line' && isJsonObject(event) ? event.channel : undefined;
    const own = typeof written === 'string' ? this.channelOf(written) : undefined;
    const forms = [
      ...(own === undefined ? [{ event }] : this.formsOf(event, own)),
      ...also,
      ...heardBy.flatMap((channel) => this.formsOf(event, channel)),
    ];
    const isOptional = details.isOptional ?? (own !== undefined && unjudged?.has(own));
    return {
      forms,
      origin,
      isStanding,
      isOptional,
      isDebug: this.isDebug(own),
      showsTopic: this.showsTopic(own),
    };
  }

  isDebug(channel: string | undefined): boolean {
    return this.debug.has(channel);
  }

  showsTopic(channel: string | undefined): boolean {
    return this.showingTopics.has(channel);
  }

  /** Today's channel for an id, by which a scenario may name a part. */
  channelOf(written: string): string {
    return this.byId.get(written) ?? written;
  }

  private formsOf(event: Json, channel: string): Form[] {
    if (!isJsonObject(event)) return [{ event }];
    return this.of(channel).map((name) => ({
      event: name === event.channel ? event : { ...event, channel: name },
      isAlias: this.named.has(name),
    }));
  }
}
