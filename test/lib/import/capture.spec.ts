import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { pcap, pcapng, pcapngBlock } from '../../../bench/captures/files';
import {
  be16,
  be32,
  bytes,
  echo,
  ethernet,
  ICMP,
  ICMPV6,
  ipv4,
  ipv6,
  TCP,
  tcp,
  UDP,
  udp,
} from '../../../bench/captures/frames';
import { importCapture } from '../../../lib/import';
import { InputError } from '../../../lib/base/input/input-error';
import { shakedown } from '../../support/cli';
import { folderWith, parseLines } from '../../support/paths';

describe('importing a packet capture', () => {
  const folder = folderWith();
  const TIME = 1_345_370_400_123_456_789n;
  const [A, B] = ['10.0.0.1', '10.0.0.2'];
  const [A6, B6] = ['2001:db8:0:0:0:0:0:1', 'fe80:0:0:1:0:0:0:2'];
  const hello = ipv4(
    A,
    B,
    TCP,
    tcp(40_000, 22, ['syn', 'ack'], { sequence: 2 ** 32 - 1, acknowledgement: 7, payload: 5 }),
  );
  const packet = (frame = ethernet(0x0800, hello), timestamp = TIME) => ({ frame, timestamp });

  function imported(content, options = {}, name = 'dump') {
    fs.writeFileSync(path.join(folder, name), content);
    const { lines, notes, warnings } = importCapture(path.join(folder, name), { flat: true, ...options });
    return { lines: [...lines], notes: notes.join('\n'), warnings: warnings.join('\n') };
  }
  const firstOf = (content) => imported(content).lines[0].data;
  const raw = (frame, more = {}) => firstOf(pcap([{ ...packet(frame), ...more }], { linkType: 101 }));
  const has = (data, expected) =>
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, data[name]])), expected);

  it('gives the time, the addresses and the TCP header', () => {
    assert.deepEqual(imported(pcapng([packet()])).lines, [
      {
        time: '2012-08-19T10:00:00.123Z',
        data: {
          timestamp: { $bigint: '1345370400123456789' },
          length: 59,
          sourceMac: '02:00:00:00:00:01',
          destinationMac: '02:00:00:00:00:02',
          etherType: 0x0800,
          ipVersion: 4,
          source: A,
          destination: B,
          ttl: 64,
          protocol: 'tcp',
          sourcePort: 40_000,
          destinationPort: 22,
          sequence: 2 ** 32 - 1,
          acknowledgement: 7,
          tcpFlags: 18,
          syn: true,
          ack: true,
          fin: false,
          rst: false,
          psh: false,
          urg: false,
          windowSize: 29_200,
          payloadLength: 5,
        },
      },
    ]);
  });

  for (const bigEndian of [false, true]) {
    it(`keeps every digit of each resolution, ${bigEndian ? 'big' : 'little'}-endian`, () => {
      const fraction = (write, options) =>
        firstOf(write([packet()], { bigEndian, ...options })).timestamp.$bigint.replace('1345370400', '');
      assert.equal(fraction(pcap, {}), '123456000');
      assert.equal(fraction(pcap, { nanoseconds: true }), '123456789');
      assert.equal(fraction(pcapng, { resolution: 3 }), '123000000');
      assert.equal(fraction(pcapng, { resolution: 12, offsetSeconds: 1_345_370_000n }), '123456789');
      // 126 of 1,024 parts of a second.
      assert.equal(fraction(pcapng, { resolution: 0x80 | 10 }), '123046875');
    });
  }

  const mac = [2, 0, 0, 0, 0, 9, 0, 0];
  for (const [name, linkType, frame, more] of [
    [
      'two VLAN tags',
      1,
      ethernet(0x88a8, bytes(be16(0x2005), be16(0x8100), be16(6), be16(0x0800), hello)),
      { vlan: 5 },
    ],
    ['padded Ethernet', 1, ethernet(0x0800, bytes(hello, [0, 0, 0])), {}],
    [
      'Linux cooked',
      113,
      bytes([0, 0, 0, 1, 0, 6], mac, be16(0x0800), hello),
      { sourceMac: '02:00:00:00:00:09' },
    ],
    [
      'Linux cooked 2',
      276,
      bytes(be16(0x0800), [0, 0], be32(3), [0, 1, 0, 6], mac, hello),
      { sourceMac: '02:00:00:00:00:09' },
    ],
    ['loopback', 0, bytes([2, 0, 0, 0], hello), {}],
    ["OpenBSD's loopback", 108, bytes(be32(2), hello), {}],
    ['raw IP', 101, hello, {}],
  ]) {
    it(`reads ${name}`, () => {
      has(firstOf(pcap([packet(frame)], { linkType })), {
        source: A,
        destinationPort: 22,
        payloadLength: 5,
        ...more,
      });
    });
  }

  it('reads UDP, echoes, and IPv6 with extension headers', () => {
    has(raw(ipv4(A, B, UDP, udp(53, 1024, 30))), { protocol: 'udp', sourcePort: 53, payloadLength: 30 });
    has(raw(ipv4(A, B, ICMP, echo(8, 77, 3))), {
      protocol: 'icmp',
      icmpType: 8,
      icmpId: 77,
      icmpSequence: 3,
    });
    has(raw(ipv4(A, B, ICMP, echo(3, 0, 0))), { icmpType: 3, icmpId: undefined });
    has(raw(ipv4(A, B, 47, Buffer.alloc(8))), { protocol: '47' });
    has(raw(ipv6(A6, B6, 0, bytes([ICMPV6, 1], Buffer.alloc(14), echo(129, 1, 2)))), {
      source: '2001:db8::1',
      destination: 'fe80:0:0:1::2',
      protocol: 'icmpv6',
      icmpSequence: 2,
    });
  });

  it('finds no ports in a later fragment, nor in a header that was not captured', () => {
    const later = { protocol: 'udp', fragmentOffset: 1480, sourcePort: undefined };
    has(raw(ipv4(A, B, UDP, udp(1, 2, 8), 185)), later);
    has(raw(ipv6(A6, B6, 44, bytes([UDP, 0], be16(1480), be32(1), udp(1, 2, 8)))), later);
    has(raw(hello.subarray(0, 30), { wireLength: 45 }), {
      length: 45,
      protocol: 'tcp',
      sourcePort: undefined,
    });
    has(raw(hello.subarray(0, 40), { wireLength: 45 }), { payloadLength: 5 });
  });

  it('sorts the packets of several sections, and passes over other blocks', () => {
    const { lines, notes } = imported(
      bytes(
        pcapng([packet(undefined, TIME + 2_500_000n)]),
        pcapngBlock(5, Buffer.alloc(12)),
        pcapng([packet(hello)], { bigEndian: true, linkType: 101 }),
      ),
      { relative: true, fields: ['length', 'from=source'], channel: 'Packet' },
    );
    assert.deepEqual(lines, [
      { time: 0, channel: 'Packet', data: { length: 45, from: A } },
      { time: 2.5, channel: 'Packet', data: { length: 59, from: A } },
    ]);
    assert.match(notes, /went backwards at 1 packet/);
  });

  it('needs --interval for packets with no time, and warns of an unknown link', () => {
    const simple = bytes(pcapng([], { linkType: 101 }), pcapngBlock(3, bytes([45, 0, 0, 0], hello)));
    assert.throws(() => imported(simple), /no time; space the packets evenly with --interval/);
    has(imported(simple, { interval: 10 }).lines[0].data, { timestamp: undefined, payloadLength: 5 });
    const { lines, warnings } = imported(pcap([packet()], { linkType: 127 }));
    assert.deepEqual(Object.keys(lines[0].data), ['timestamp', 'length']);
    assert.match(warnings, /link type 127/);
  });

  it('names the offset and the cause of damage, and can keep what came before', () => {
    const [classic, blocks] = [pcap([packet(), packet()]), pcapng([packet(), packet()])];
    const changed = (content, at, value) => Buffer.from(content).fill(value, at, at + 1);
    const last = blocks.length - 92;
    for (const [content, message] of [
      [
        classic.subarray(0, -1),
        /at byte 99, the file is cut short: packet 2 needs 75 bytes, and has 74; keep the 1 packet/,
      ],
      [changed(classic, 110, 0x7f), /at byte 99, the file is corrupt: packet 2 claims \d+ bytes/],
      [blocks.subarray(0, -4), new RegExp(`at byte ${last}, the file is cut short`)],
      [changed(blocks, blocks.length - 4, 8), /starts with the length 92 and ends with 8/],
      [changed(blocks, last + 8, 3), /interface 3, which is not described/],
      [changed(blocks, last + 20, 61), /61 bytes is longer than its block/],
    ]) {
      assert.throws(() => imported(content), message);
      const { lines, warnings } = imported(content, { skipBadRows: true });
      assert.equal(lines.length, 1);
      assert.match(warnings, /kept the 1 packet before it/);
    }
    assert.throws(() => imported(pcap([])), /has no packets/);
    assert.throws(
      () => imported(Buffer.alloc(40, 'x'), {}, 'x.PCAP'),
      /at byte 0, there is no pcap or pcapng header/,
    );
  });

  it('reads or refuses any mangled file, and never crashes', () => {
    const frames = [
      packet(),
      packet(ethernet(0x86dd, ipv6(A6, B6, 0, bytes([UDP, 0], Buffer.alloc(6), udp(1, 2, 3))))),
    ];
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 6 });
    const property = fc.property(fc.constantFrom(pcap(frames), pcapng(frames)), edits, (whole, changes) => {
      const content = Buffer.from(whole);
      for (const [at, value] of changes) content[at % content.length] = value;
      try {
        return imported(content, { skipBadRows: true }, 'mangled.pcap').lines.length > 0;
      } catch (error) {
        return error instanceof InputError;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('gives EPL exact nanoseconds, through the commands', async () => {
    fs.writeFileSync(path.join(folder, 'two.pcapng'), pcapng([packet(), packet(undefined, TIME + 1n)]));
    fs.writeFileSync(
      path.join(folder, 'gap.epl'),
      'create schema Packet(timestamp long); select b.timestamp - a.timestamp as gap from pattern [a=Packet -> b=Packet]',
    );
    const { stdout } = await shakedown(['import', 'two.pcapng', '--channel', 'Packet', '--flat'], folder);
    fs.writeFileSync(path.join(folder, 'two.jsonl'), stdout);
    const run = await shakedown(['run', 'gap.epl', '--scenario', 'two.jsonl'], folder);
    assert.deepEqual(parseLines(run.stdout)[0].data, { gap: 1 });
  });
});
