/** The playground's tabs. They run in order on a new install, and need no server or model key. */
export const PLAYGROUND_EXAMPLES: string[] = [
  `# Sign in to the app in this browser first, or add this under Headers:
#   { "authorization": "Bearer <token>" }
#
# Saves a small workflow and starts it. Send it twice: the same commandId
# gives the same run, with duplicate: true. Change it to start another.
mutation SaveAndRun {
  saveWorkflow(
    document: """
    id: playground-hello
    name: Hello from the playground
    nodes:
      - { id: who, kind: input, default: world }
      - { id: pause, kind: tool, tool: sleep, args: { duration: 3s } }
      - { id: greet, kind: tool, tool: set, args: { value: "Hello, {{ inputs.who }}" } }
    edges:
      - { from: pause, to: greet }
    """
  ) {
    version
  }
  runWorkflow(commandId: "playground-1", workflowId: "playground-hello", inputs: { who: "operator" }) {
    duplicate
    run {
      id
      status
    }
  }
}
`,
  `# Fires at once, then whenever a run changes. Start this, then start a run
# in the app. To follow one run's nodes and log, use the next tab.
subscription WatchRuns {
  changed(topics: ["runs"])
}
`,
  `# Put a run's id here. Its events are replayed, then followed until it ends.
subscription FollowRun($runId: ID! = "paste a run id") {
  runEvents(runId: $runId) {
    seq
    ... on RunStatusChanged {
      runStatus
    }
    ... on NodeStatusChanged {
      path
      nodeStatus
    }
    ... on LogAppended {
      path
      text
    }
  }
}
`,
  `query RecentRuns {
  runs(first: 10) {
    nodes {
      id
      status
      response
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
`,
];
