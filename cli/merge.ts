import type { Command } from 'commander';
import { readShards } from '../lib/mutation/shards/files';
import { mergeShards } from '../lib/mutation/shards/merge';
import { addReportOptions, concludeCampaign, type ReportFlags } from './campaign-report';

export function addMergeCommand(program: Command): void {
  addReportOptions(program.command('merge'))
    .description('join the shards of "mutate --shard" into the report of the whole campaign')
    .argument('<path...>', "the shards' files, or folders that hold them")
    .option('--json', 'print the result as JSON')
    .action((paths: string[], flags: ReportFlags) => {
      const { result, minScore } = mergeShards(readShards(paths));
      return concludeCampaign(result, { minScore, ...flags });
    });
}
