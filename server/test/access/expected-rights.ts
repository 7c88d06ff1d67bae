// Who may do what, written from the manual and not from the schema. A new root field fails the tests until it is here.

/** Each person's role, and their grants on the folder `team` and the vault `lent`. */
export const PEOPLE = {
  member: ['MEMBER', {}],
  reader: ['MEMBER', { team: 'VIEW' }],
  runner: ['MEMBER', { team: 'RUN' }],
  editor: ['MEMBER', { team: 'EDIT' }],
  borrower: ['MEMBER', { lent: 'USE' }],
  viewer: ['VIEWER', {}],
  runningViewer: ['VIEWER', { team: 'RUN' }],
  operator: ['OPERATOR', {}],
  admin: ['ADMIN', {}],
};

const STAFF = 'operator admin';
export const EVERYONE = Object.keys(PEOPLE).join(' ');
const OBSERVERS = `viewer runningViewer ${STAFF}`;
export const SEE_TEAM = `reader runner editor ${OBSERVERS}`;
export const RUN_TEAM = `runner editor runningViewer ${STAFF}`;
export const EDIT_TEAM = `editor ${STAFF}`;
export const USE_LENT = `borrower ${STAFF}`;
export const SEE_LENT = `borrower ${OBSERVERS}`;
export const ACTORS = `borrower ${RUN_TEAM}`;
export { OBSERVERS, STAFF };

/** Who gets past each root field's door. What they may then touch is in `rights.test.ts`. */
export const DOORS = {
  [`nobody ${EVERYONE}`]: 'abilities acceptInvitation commandLine invitation signIn signInMethods viewer',
  [EVERYONE]: `agent agents automation automations channelForms channels credential credentials examples folders groups
    hold latestRuns libraryChanges locks matchingServers modelKeys nodeKinds notifications occurrence previewRerun previewRun
    previewTrigger quotas run runs script scripts secret secrets server serverTags servers skill skills thread threadModes
    threads tokens tools unhealthy unseenNotificationCount upcomingAutomations validateWorkflow variable variables vaults
    convertCrontab planFiles resource resourceKinds resources wait waiting waits warnings workflow workflowSchema workflows
    answerWait changeName changePassword createThread createToken deleteThread discardProposal discussOccurrence
    declineOffer dismissRunIntent markNotificationsSeen renameThread revokeToken sendMessage setThreadMode signOut stopTurn
    automationChanged changed notificationAdded runEventBatches runEvents threadChanged`,
  [OBSERVERS]: 'heldWork lostSecrets retention retentionDays',
  [ACTORS]: `acceptOffer applyProposal cancelRun deleteModelKey emitEvent rerun runAutomationNow runScript runWorkflow saveModelKey
    stopCurrentOccurrence submitRunIntent testModelKey`,
  [EDIT_TEAM]: `applyFiles deleteResource applyLibrary archiveAutomation clearAutomationProblems createAutomation createFolder deleteAgent
    deleteAutomation deleteFolder deleteScript deleteSkill deleteWorkflow deleteWorkspaceFile moveFolder moveWorkflow
    muteAutomation pauseAutomation restoreAutomation restoreScript restoreWorkflow resumeAutomation reviseAutomation
    saveAgent saveScript saveSkill saveWorkflow unmuteAutomation`,
  [USE_LENT]: 'gatherFacts readCrontab runAdHoc testServer testServers',
  admin: `allowList auditLog automationsBrokenByRevoking emailSettings grants invitations mcpServers people
    previewServerImport signOn storage whoCanReach
    changeServers createVault deleteChannel deleteCredential deleteEmailSettings deleteGrant deleteGroup deleteMcpServer
    deleteSecret deleteServer deleteServers deleteSignOn deleteVariable deleteVault freeSpace importServers
    invitePasswordReset invitePerson refreshMcpServer releaseHold renameServer revokePerson saveAllowList saveChannel
    saveCredential saveEmailSettings saveGrant saveGroup saveMcpServer saveSecret saveServer saveSignOn saveVariable
    sendTestEmail setMcpToolTrusted setPasswordSignIn setQuotas setRetention setRole testChannel trustHostKey
    trustHostKeys withdrawInvitation`,
};

export const wordsOf = (text) => text.split(/\s+/).sort((a, b) => a.localeCompare(b));
