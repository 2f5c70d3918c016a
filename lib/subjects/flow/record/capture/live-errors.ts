import { EventEmitter } from 'node:events';
import { LOG_LEVEL, type LogEntry } from '../../runtime/internals';
import type { LiveTab } from '../tab';

interface LiveLog {
  addHandler(handler: EventEmitter): void;
  removeHandler(handler: EventEmitter): void;
}

/** Collects the nodes of a tab that raise an error which nothing catches. Only those reach Node-RED's log. */
export class LiveErrors {
  /** By their ids in the file. */
  readonly nodeIds = new Set<string>();
  private readonly handler = new EventEmitter();
  private readonly log: LiveLog;

  constructor({ RED, nodes }: LiveTab) {
    this.handler.on('log', ({ level, id = '' }: LogEntry) => {
      const node = level <= LOG_LEVEL.error && nodes.get(id);
      if (node) this.nodeIds.add(node.config.id);
    });
    this.log = RED.log as unknown as LiveLog;
    this.log.addHandler(this.handler);
  }

  close(): void {
    this.log.removeHandler(this.handler);
  }
}
