export type { Definition } from './definition';
export { domainsOf, type EventDomain } from './domain';
export { Generation, type GenerateOptions } from './generation';
export { inputDomainsOf } from './inputs';
export { generatedText } from './output';
export { plainJson } from '../base/input/long-integer';
export { scenarioLines, type GeneratedLine, type Timing } from './output/scenario';
export { filesBeside, readDefinition, readDefinitionFile } from './read';
