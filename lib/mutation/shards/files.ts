// A shard's file holds its whole result, so that a merge needs neither the subject nor the scenarios.
import fs from 'node:fs';
import path from 'node:path';
import { onFile, readSource, replaceFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { isJsonObject, parseJson } from '../../base/input/json';
import { digestOf } from '../identity';
import type { CampaignResult, ShardRecord } from '../results';

const FORMAT = 'shakedown-shard';
const VERSION = 1;
const SHARD_FILE = /^shard-\d+-of-\d+\.json$/;
const REPORT_FILE = /^(mutation\.json|index\.html)$/;

export type ShardResult = CampaignResult & { shard: ShardRecord };

export interface ShardFile {
  file: string;
  result: ShardResult;
}

export function writeShard(result: ShardResult, folder: string): string {
  const file = path.join(folder, `shard-${result.shard.index}-of-${result.shard.count}.json`);
  const content = { format: FORMAT, version: VERSION, checksum: digestOf(result), result };
  onFile(file, () => replaceFile(file, `${JSON.stringify(content)}\n`));
  return file;
}

/** Takes shards' files, and folders that hold them at any depth. A shard's report stands for the files beside it. */
export function readShards(paths: string[]): ShardFile[] {
  const files = new Map(paths.flatMap(filesAt).map((file) => [path.resolve(file), file]));
  return [...files.values()].map((file) => ({ file, result: readShard(file) }));
}

function filesAt(name: string): string[] {
  const isFolder = onFile(name, () => fs.statSync(name)).isDirectory();
  if (!isFolder && !REPORT_FILE.test(path.basename(name))) return [name];
  const folder = isFolder ? name : path.dirname(name);
  const files = onFile(folder, () => fs.readdirSync(folder, { recursive: isFolder, encoding: 'utf8' }))
    .filter((file) => SHARD_FILE.test(path.basename(file)))
    .sort()
    .map((file) => path.join(folder, file));
  if (files.length > 0) return files;
  throw new InputError('there is no shard here; "shakedown mutate --shard 2/8" writes shard-2-of-8.json', {
    file: folder,
  });
}

function readShard(file: string): ShardResult {
  const content = parseJson(readSource(file).text, file);
  const refuse = (reason: string): never => {
    throw new InputError(reason, { file });
  };
  if (!isJsonObject(content) || content.format !== FORMAT)
    return refuse('this is not a shard; "shakedown mutate --shard 2/8" writes shard-2-of-8.json');
  if (content.version !== VERSION) refuse('a later Shakedown wrote this shard; merge it with that version');
  if (content.checksum !== digestOf(content.result)) refuse('this shard was edited or damaged; run it again');
  return content.result as unknown as ShardResult;
}
