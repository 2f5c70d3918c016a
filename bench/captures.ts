// Compares `import` with tshark on the capture files that are named: node dist/bench/captures.js FILE…
import { spawnSync } from 'node:child_process';
import { fromTagged } from '../lib/base/events/tagged';
import { importCapture } from '../lib/import';
import { InputError } from '../lib/base/input/input-error';
import type { JsonObject } from '../lib/base/input/json';
import { benchmark, printTable, whole } from './support/measure';

/** Our fields, and the ones of tshark that may hold each. */
const FIELDS: Record<string, string[]> = {
  timestamp: ['frame.time_epoch'],
  length: ['frame.len'],
  sourceMac: ['eth.src', 'sll.src.eth'],
  destinationMac: ['eth.dst'],
  vlan: ['ieee8021ad.id', 'vlan.id'],
  source: ['ip.src', 'ipv6.src'],
  destination: ['ip.dst', 'ipv6.dst'],
  ttl: ['ip.ttl', 'ipv6.hlim'],
  sourcePort: ['tcp.srcport', 'udp.srcport'],
  destinationPort: ['tcp.dstport', 'udp.dstport'],
  sequence: ['tcp.seq_raw'],
  acknowledgement: ['tcp.ack_raw'],
  syn: ['tcp.flags.syn'],
  ack: ['tcp.flags.ack'],
  fin: ['tcp.flags.fin'],
  rst: ['tcp.flags.reset'],
  psh: ['tcp.flags.push'],
  urg: ['tcp.flags.urg'],
  windowSize: ['tcp.window_size_value'],
  icmpType: ['icmp.type', 'icmpv6.type'],
  icmpCode: ['icmp.code', 'icmpv6.code'],
  icmpId: ['icmp.ident', 'icmpv6.echo.identifier'],
  icmpSequence: ['icmp.seq', 'icmpv6.echo.sequence_number'],
};
const COLUMNS = ['frame.protocols', ...Object.values(FIELDS).flat()];
/** Packets whose layers are all of the kinds that we read, and the field that shows we read the last. */
const LAYERS =
  /^(eth|sll|raw|null)?(:ethertype|:vlan|:ieee8021ad)*:?(ip|ipv6(:ipv6\.\w+)*):(?<last>tcp|udp|icmp|icmpv6)\b/;

type Row = Record<string, string>;

function askTshark(file: string): Row[] {
  const settings = ['ip.defragment:false', 'ipv6.defragment:false'].flatMap((setting) => ['-o', setting]);
  const fields = COLUMNS.flatMap((column) => ['-e', column]);
  const flags = ['-n', '-r', file, ...settings, '-T', 'fields', '-E', 'occurrence=f', ...fields];
  const { stdout, error } = spawnSync('tshark', flags, { encoding: 'utf8', maxBuffer: 1 << 30 });
  if (error) throw error;
  const lines = stdout.split('\n').filter(Boolean);
  return lines.map(
    (line) => Object.fromEntries(line.split('\t').map((cell, index) => [COLUMNS[index], cell])) as Row,
  );
}

function agree(name: string, ours: unknown, theirs = ''): boolean {
  if (name === 'timestamp')
    return theirs !== '' && BigInt(theirs.replace('.', '')) === BigInt(ours as bigint);
  if (typeof ours === 'boolean') return ours === /^(1|true)$/i.test(theirs);
  return typeof ours === 'number' ? theirs !== '' && ours === Number(theirs) : ours === theirs;
}

function faultIn(packet: JsonObject, row: Row = {}): string | undefined {
  const last = LAYERS.exec(row['frame.protocols'] ?? '')?.groups?.last;
  if (last && packet.protocol !== last)
    return `protocol: ${JSON.stringify(packet.protocol)}, and tshark has ${last}`;
  for (const [name, columns] of Object.entries(FIELDS)) {
    const value = packet[name];
    if (value === undefined || columns.some((column) => agree(name, fromTagged(value), row[column])))
      continue;
    return `${name}: ${JSON.stringify(value)}, and tshark has "${columns.map((column) => row[column]).join('')}"`;
  }
  return undefined;
}

benchmark(async () => {
  const totals = { Files: 0, 'Files refused': 0, Packets: 0, 'Packets that differ': 0 };
  for (const file of process.argv.slice(2)) {
    totals.Files += 1;
    const rows = askTshark(file);
    try {
      // With an interval, the packets stay in the file's order, which is tshark's.
      const lines = [...importCapture(file, { flat: true, interval: 1, skipBadRows: true }).lines];
      const faults = lines.flatMap(({ data }, index) => {
        const fault = faultIn(data as JsonObject, rows[index]);
        return fault ? `packet ${index + 1}: ${fault}` : [];
      });
      totals.Packets += lines.length;
      totals['Packets that differ'] += faults.length;
      if (faults[0]) console.log(`${file}: ${faults.length} differ, first ${faults[0]}`);
      if (rows.length !== lines.length)
        console.log(`${file}: ${lines.length} packets, and tshark has ${rows.length}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      totals['Files refused'] += 1;
      console.log(`${error.message}; tshark reads ${rows.length} packets`);
    }
  }
  printTable([Object.keys(totals), Object.values(totals).map(whole)]);
});
