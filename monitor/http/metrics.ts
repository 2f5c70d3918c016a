import { Counter, Gauge, Registry } from 'prom-client';
import type { Service } from '../service';
import type { Session } from '../state/sessions';

export interface Metrics {
  registry: Registry;
  countFailure(status: number): void;
}

/** No label takes a value that a client chooses, so the number of series is fixed at the start. */
export function createMetrics(service: Service): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const counter = (name: string, help: string, labelNames: string[]): Counter =>
    new Counter({ name: `shakedown_${name}_total`, help, labelNames, registers });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  const sumOverSessions = (name: string, help: string, read: (session: Session) => number): Gauge =>
    new Gauge({
      name: `shakedown_${name}`,
      help,
      labelNames: ['specification'],
      registers,
      collect() {
        for (const specification of service.names) this.set({ specification }, 0);
        for (const session of service.state.sessions.all()) {
          this.inc({ specification: session.name.specification }, read(session));
        }
      },
    });

  const events = counter('events', 'Events judged since the process started.', ['specification']);
  const violations = counter('violations', 'Violations since the process started.', [
    'specification',
    'kind',
  ]);
  const failures = counter('failed_requests', 'Requests that were not served.', ['status']);
  for (const specification of service.names) {
    events.inc({ specification }, 0);
    for (const kind of ['event', 'deadline']) violations.inc({ specification, kind }, 0);
  }
  service.observe({
    event: ({ specification }) => events.inc({ specification }),
    violation: ({ specification, kind }) => violations.inc({ specification, kind }),
  });

  sumOverSessions('sessions', 'Sessions that have begun, the shared one included.', () => 1);
  sumOverSessions('state_size', 'Parts in the states of the sessions.', ({ monitor }) => monitor.size);
  gauge('shakedown_senders', 'Senders whose numbers are remembered.', () => service.state.senders.size);
  gauge('process_resident_memory_bytes', 'Resident memory in bytes.', () => process.memoryUsage.rss());
  gauge('shakedown_free_parts', 'Parts that there is still memory for.', () => service.state.sessions.room());
  const { store } = service;
  if (store) {
    gauge('shakedown_journal_bytes', 'The size of the journal.', () => store.size);
    gauge('shakedown_storage_up', '1 while events can be stored.', () => Number(store.failure === undefined));
  }
  return { registry, countFailure: (status) => failures.inc({ status }) };
}
