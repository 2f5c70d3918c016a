/** Tells whether code has added to some objects, or replaced a method of theirs, since they were new. */
export class Snapshot {
  private readonly states: {
    owner: Record<string, unknown>;
    count: number;
    keys: string[];
    methods: unknown[];
  }[];

  constructor(owners: object[]) {
    this.states = owners.map((owner) => {
      const properties = Object.entries(Object.getOwnPropertyDescriptors(owner));
      const methods = properties.filter(([, { value }]) => typeof value === 'function');
      return {
        owner: owner as Record<string, unknown>,
        count: properties.length,
        keys: methods.map(([key]) => key),
        methods: methods.map(([, { value }]): unknown => value),
      };
    });
  }

  get holds(): boolean {
    return this.states.every(
      ({ owner, count, keys, methods }) =>
        Object.getOwnPropertyNames(owner).length === count &&
        keys.every((key, at) => owner[key] === methods[at]),
    );
  }
}
