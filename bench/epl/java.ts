import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';

const PROJECT = path.resolve(__dirname, '../../../bench/esper');
const POM = path.join(PROJECT, 'pom.xml');
const SOURCES = fs.readdirSync(path.join(PROJECT, 'src')).map((file) => path.join(PROJECT, 'src', file));

/** Jars, classes and Esper's cached answers. Git ignores it. */
export const TARGET = path.join(PROJECT, 'target');

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 24);

/** Changes when the jars, or any of these classes, do. */
export function versionOf(...classes: string[]): string {
  const files = [POM, ...classes.map((name) => path.join(PROJECT, 'src', `${name}.java`))];
  return digest(files.map((file) => fs.readFileSync(file, 'utf8')).join());
}

/** Fills a folder by a command, unless an earlier run has. */
function made(folder: string, command: string, argumentsFor: (output: string) => string[]): string {
  if (fs.existsSync(folder)) return folder;
  const unfinished = `${folder}.${process.pid}`;
  try {
    execFileSync(command, argumentsFor(unfinished), { stdio: ['ignore', 2, 2] });
  } catch (cause) {
    throw new Error(`${command} failed; comparing with Esper needs Maven and JDK 17 or later`, { cause });
  }
  fs.renameSync(unfinished, folder);
  return folder;
}

function classPath(): string {
  const fetch = ['-q', '-B', '-f', POM, 'dependency:copy-dependencies'];
  const jars = made(path.join(TARGET, `jars-${versionOf()}`), 'mvn', (output) => [
    ...fetch,
    `-DoutputDirectory=${output}`,
  ]);
  const libraries = fs.readdirSync(jars).map((jar) => path.join(jars, jar));
  const version = versionOf(...SOURCES.map((file) => path.parse(file).name));
  const compile = ['-proc:none', '-cp', libraries.join(path.delimiter), ...SOURCES];
  const classes = made(path.join(TARGET, `classes-${version}`), 'javac', (output) => [
    '-d',
    output,
    ...compile,
  ]);
  return [classes, ...libraries].join(path.delimiter);
}

export interface Java {
  /** One request at a time. */
  ask<Answer>(request: object): Promise<Answer>;
  stop(): void;
}

/** Starts a class of bench/esper/src, after fetching Esper and compiling if need be. */
export function startJava(main: string, options: string[] = []): Java {
  const memory = ['-Xms1g', '-Xmx2g', '-XX:+UseSerialGC'];
  const child = spawn('java', [...memory, ...options, '-cp', classPath(), main], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask<Answer>(request: object) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const line = await answers.next();
      if (line.done) throw new Error(`${main} ended without an answer`);
      return JSON.parse(line.value) as Answer;
    },
    stop: () => void child.kill('SIGKILL'),
  };
}
