/** The core node types that touch nothing outside the runtime, with the files that define them. */
export const LOGIC_NODE_FILES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    '05-junction.js': ['junction'],
    '10-function.js': ['function'],
    '10-switch.js': ['switch'],
    '15-change.js': ['change'],
    '16-range.js': ['range'],
    '17-split.js': ['split', 'join'],
    '18-sort.js': ['sort'],
    '19-batch.js': ['batch'],
    '20-inject.js': ['inject'],
    '24-complete.js': ['complete'],
    '25-catch.js': ['catch'],
    '25-status.js': ['status'],
    '60-link.js': ['link in', 'link out', 'link call'],
    '70-CSV.js': ['csv'],
    '70-HTML.js': ['html'],
    '70-JSON.js': ['json'],
    '70-XML.js': ['xml'],
    '70-YAML.js': ['yaml'],
    '80-template.js': ['template'],
    '89-delay.js': ['delay'],
    '89-trigger.js': ['trigger'],
    '90-comment.js': ['comment'],
    '91-global-config.js': ['global-config'],
    'rbe.js': ['rbe'],
  }).flatMap(([file, types]) => types.map((type): [string, string] => [type, file])),
);

/** The logic nodes that start messages. */
export const LOGIC_SOURCES: ReadonlySet<string> = new Set(['inject', 'catch', 'status', 'complete']);
