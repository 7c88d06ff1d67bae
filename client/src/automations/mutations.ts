import { graphql } from '../graphql/graphql.ts';

export const Pause = graphql(`
  mutation PauseAutomation($commandId: ID!, $id: ID!) {
    pauseAutomation(commandId: $commandId, id: $id) {
      duplicate
    }
  }
`);

export const Resume = graphql(`
  mutation ResumeAutomation($commandId: ID!, $id: ID!) {
    resumeAutomation(commandId: $commandId, id: $id) {
      duplicate
    }
  }
`);

export const Stop = graphql(`
  mutation StopCurrentOccurrence($commandId: ID!, $id: ID!) {
    stopCurrentOccurrence(commandId: $commandId, id: $id) {
      duplicate
    }
  }
`);

export const Archive = graphql(`
  mutation ArchiveAutomation($commandId: ID!, $id: ID!) {
    archiveAutomation(commandId: $commandId, id: $id) {
      duplicate
    }
  }
`);

export const Restore = graphql(`
  mutation RestoreAutomation($commandId: ID!, $id: ID!) {
    restoreAutomation(commandId: $commandId, id: $id) {
      duplicate
    }
  }
`);

export const Delete = graphql(`
  mutation DeleteAutomation($commandId: ID!, $id: ID!) {
    deleteAutomation(commandId: $commandId, id: $id) {
      duplicate
    }
  }
`);

export const RunNow = graphql(`
  mutation RunAutomationNow($commandId: ID!, $id: ID!, $inputs: JSON, $input: String) {
    runAutomationNow(commandId: $commandId, id: $id, inputs: $inputs, input: $input) {
      duplicate
    }
  }
`);

export const Create = graphql(`
  mutation CreateAutomation($commandId: ID!, $input: AutomationInput!) {
    createAutomation(commandId: $commandId, input: $input) {
      automation {
        id
      }
    }
  }
`);

export const Revise = graphql(`
  mutation ReviseAutomation($commandId: ID!, $id: ID!, $input: AutomationInput!, $expectedEtag: String) {
    reviseAutomation(commandId: $commandId, id: $id, input: $input, expectedEtag: $expectedEtag) {
      duplicate
    }
  }
`);
