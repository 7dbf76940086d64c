import { duplicateAppName } from './duplicate-app-name';
import { sharedTeamFolder } from './shared-team-folder';
import { staleTeamFile, teamWithoutGrant } from './team-files';
import { Rule } from '../../rule';

export const APP_RULES: readonly Rule[] = [duplicateAppName, staleTeamFile, teamWithoutGrant, sharedTeamFolder];
