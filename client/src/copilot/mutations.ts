import { graphql } from '../graphql/graphql.ts';

export const CreateThread = graphql(`
  mutation CreateThread($commandId: ID!, $mode: ThreadMode!) {
    createThread(commandId: $commandId, mode: $mode) {
      thread {
        id
      }
    }
  }
`);

export const SendMessage = graphql(`
  mutation SendMessage($commandId: ID!, $threadId: ID!, $text: String!, $timeZone: String) {
    sendMessage(commandId: $commandId, threadId: $threadId, text: $text, timeZone: $timeZone) {
      duplicate
    }
  }
`);

export const SetMode = graphql(`
  mutation SetMode($threadId: ID!, $mode: ThreadMode!) {
    setThreadMode(threadId: $threadId, mode: $mode) {
      id
    }
  }
`);

export const StopTurn = graphql(`
  mutation StopTurn($threadId: ID!) {
    stopTurn(threadId: $threadId) {
      id
    }
  }
`);
