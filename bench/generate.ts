// The memory and processor time of `shakedown generate`, as the number of events grows.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { FORMATS } from '../lib/generate/output/formats';
import { withScratchFolder } from '../lib/base/input/scratch';
import { benchmark, megabytes, printTable, whole } from './support/measure';

const CLI = path.join(__dirname, '../cli/main.js');
const COUNTS = [10_000, 100_000, 1_000_000];
/** The old generation of the heap, which is less than a million events take in any format. */
const HEAP_LIMIT_MB = 48;
const REPORTER = `process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));`;
const DEFINITION = `<event_type name="Bin">
  <block name="feeds" repeat="100">
    <field name="at" type="Date" quotes="true" format="yyyy-MM-dd'T'HH:mm:ssX"/>
    <field name="entry" type="Long" begin="1300000000000000000"/>
    <field name="tag" type="ComplexType" quotes="true">
      <attribute type="String" value="B-"/>
      <attribute type="Alphanumeric" length="6" endcharacter="F"/>
    </field>
    <field name="celsius" type="Float" min="-10" max="90" precision="1"/>
    <field name="level" type="Float" precision="1">
      <custom_conditions simulations="100">
        <rules><rule weight="0.9" min="0" max="100" sequence="inc"/><rule weight="0" value="0"/></rules>
      </custom_conditions>
    </field>
    <optionalfields><field name="blocked" type="Boolean"/></optionalfields>
  </block>
</event_type>`;

benchmark(() =>
  withScratchFolder(async (folder) => {
    const [definition, reporter, output] = ['bin.xml', 'reporter.cjs', 'output'].map((name) =>
      path.join(folder, name),
    ) as [string, string, string];
    fs.writeFileSync(definition, DEFINITION);
    fs.writeFileSync(reporter, REPORTER);

    const measure = (format: string, count: number): NodeJS.ResourceUsage => {
      const node = [`--max-old-space-size=${HEAP_LIMIT_MB}`, '--require', reporter];
      const descriptor = fs.openSync(output, 'w');
      const run = spawnSync(
        process.execPath,
        [...node, CLI, 'generate', definition, '--format', format, '--count', String(count)],
        {
          stdio: ['ignore', descriptor, 'inherit', 'pipe'],
        },
      );
      fs.closeSync(descriptor);
      if (run.status !== 0) throw new Error(`${whole(count)} events as ${format} failed`);
      return JSON.parse(String(run.output[3])) as NodeJS.ResourceUsage;
    };

    const rows = FORMATS.map((format) => {
      const runs = COUNTS.map((count) => measure(format, count));
      const { userCPUTime, systemCPUTime } = runs.at(-1) as NodeJS.ResourceUsage;
      const peaks = runs.map(({ maxRSS }) => megabytes(maxRSS * 1024));
      return [
        format,
        ...peaks,
        megabytes(fs.statSync(output).size),
        ((userCPUTime + systemCPUTime) / 1e6).toFixed(1),
      ];
    });
    const peaks = COUNTS.map((count) => `Peak for ${whole(count)}, MB`);
    printTable([['Format', ...peaks, 'The million as text, MB', 'Its processor seconds'], ...rows]);
  }),
);
