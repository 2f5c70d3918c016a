import { fileId, type Message, type SendEvent } from './internals';

/** A property, and not a set of messages, so that it survives the copies that faults make. */
const FROM_SCENARIO = '_fromScenario';

/** The nodes of one run that send only what the scenario has them send. */
export class Silences {
  private readonly nodeIds = new Set<string>();

  set(nodeId: string, silent: boolean): void {
    if (silent) this.nodeIds.add(nodeId);
    else this.nodeIds.delete(nodeId);
  }

  has(nodeId: string): boolean {
    return this.nodeIds.has(nodeId);
  }

  /** Lets a message that the scenario has the node send get past its silence. */
  exempt(nodeId: string, message: Message): Message {
    return this.nodeIds.has(nodeId) ? { ...message, [FROM_SCENARIO]: true } : message;
  }

  /** Whether one call of a node's `send` goes ahead. */
  allows([first]: SendEvent[]): boolean {
    if (!first) return true;
    if (FROM_SCENARIO in first.msg) return Reflect.deleteProperty(first.msg, FROM_SCENARIO);
    return !this.nodeIds.has(fileId(first.source.node));
  }
}
