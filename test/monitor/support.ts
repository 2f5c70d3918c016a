import { once } from 'node:events';
import http from 'node:http';
import WebSocket from 'ws';
import { expandRules } from '../../lib/spec/templates';
import { startMonitor } from '../../monitor';
import { CLI } from '../support/cli';
import { startScript } from '../support/processes';

export const DOORS = {
  name: 'doors.rml',
  text: "open matches {event:'open'}; close matches {event:'close'}; Main = (open close)*;",
};
export const OPEN = { event: 'open' };
export const CLOSE = { event: 'close' };

export const valves = (limit) => ({
  name: 'valves.rml',
  text: `open(id) matches {event:'open', id:id}; close(id) matches {event:'close', id:id};
    Main = {let id; open(id) (close(id) within ${limit} | Main)}?;`,
});
export const rulesOf = (...rules) => ({ name: 'rules.rml', text: expandRules(rules) });
export const open = (id) => ({ event: 'open', id });
export const close = (id) => ({ event: 'close', id });

/** Unlike fetch, this sends any header as it is given. */
export function request(url, { method = 'GET', headers = {}, body, agent = false } = {}) {
  return new Promise((resolve, reject) => {
    const read = async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      const isJson = /^application\/json\b/.test(response.headers['content-type']) && text !== '';
      return { status: response.statusCode, text, body: isJson ? JSON.parse(text) : undefined };
    };
    http
      .request(url, { method, headers, agent }, (response) => resolve(read(response)))
      .on('error', reject)
      .end(body === undefined || typeof body === 'string' ? body : JSON.stringify(body));
  });
}

export function clientOf(url, options = {}) {
  const ask = async (route, more) => {
    const { status, body } = await request(url + route, { ...options, ...more });
    return { ...body, status };
  };
  return {
    url,
    get: (route) => ask(route),
    post: (route, body) => ask(route, { method: 'POST', body }),
  };
}

/** Gives a function that starts monitors in this process, each closed after its test. */
export function useMonitors() {
  const running = [];
  afterEach(() => Promise.all(running.splice(0).map((monitor) => monitor.close())));
  return async (settings = {}) => {
    const log = [];
    const onLog = (entry) => log.push(entry);
    const monitor = await startMonitor({ specifications: [DOORS], port: 0, onLog, ...settings });
    running.push(monitor);
    return { ...clientOf(monitor.url), close: monitor.close, log };
  };
}

export async function spawnMonitor(args, env) {
  const script = startScript([CLI, 'monitor', '--port', '0', ...args], env);
  const [, url] = await script.printed(/listening on (http:\/\/[\d.]+:\d+)\D/);
  const kill = (signal = 'SIGKILL') => {
    process.kill(script.pid, signal);
    return script.exited;
  };
  return { ...clientOf(url), script, kill };
}

export async function connect(url, options) {
  const socket = new WebSocket(url.replace('http', 'ws'), options);
  const replies = [];
  socket.on('message', (data) => replies.push(JSON.parse(data)));
  await once(socket, 'open');
  const closed = once(socket, 'close').then(([code, reason]) => ({ code, reason: String(reason) }));
  const exchange = async (events) => {
    for (const event of events) socket.send(JSON.stringify(event));
    while (replies.length < events.length) await once(socket, 'message');
    return replies.splice(0);
  };
  return { socket, replies, closed, exchange };
}
