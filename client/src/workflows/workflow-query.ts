import { graphql } from '../graphql/graphql.ts';

export const WorkflowQuery = graphql(`
  query WorkflowDocument($id: ID!) {
    workflow(id: $id) {
      id
      etag
      version
      document
    }
  }
`);
