import { PCR, RIM, RLG } from './additions';
import { ICN, IWR, RGR, RJR, ROM, ROS, RSC } from './clauses';
import { RAF, RAO, RBR, RLO, RNW, RRO, RRR1, RRR2 } from './expressions';
import { RAW, RBW, RLA, RLM } from './likes';
import { RNO, RTU } from './numbers';
import type { Operator } from './operator';
import { PFP, PGR, PNR, POC, POM, PRE } from './patterns';
import { RSR1, RSR2, RSR3 } from './subqueries';
import { WBL, WBT, WLM, WTM } from './windows';

/** MuEPL's operators, by the paper's codes, and then our own. docs/reference/epl/mutants.md describes them. */
export const OPERATORS: Record<string, Operator> = {
  ...{ PFP, PGR, PNR, POC, POM, PRE },
  ...{ WLM, WTM, WBL, WBT },
  ...{ IWR, ICN },
  ...{ RAF, RAO, RBR, RGR, RJR, RLM, RLA, RAW, RBW, RLO, RNO },
  ...{ RNW, ROM, ROS, RRO, RRR1, RRR2, RSC, RSR1, RSR2, RSR3, RTU },
  ...{ PCR, RIM, RLG },
};
