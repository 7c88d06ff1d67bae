import { useNavigate } from '@solidjs/router';
import Copy from 'lucide-solid/icons/copy';
import Download from 'lucide-solid/icons/download';
import List from 'lucide-solid/icons/list';
import { downloadText } from '../code/files.ts';
import { asApiError } from '../graphql/errors.ts';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { confirmDelete } from '../ui/confirm.tsx';
import { deleteItem, type MenuItem } from '../ui/Menu.tsx';
import { toast } from '../ui/toast.ts';

const DeleteWorkflow = graphql(`
  mutation DeleteWorkflow($id: ID!) {
    deleteWorkflow(id: $id)
  }
`);

interface Subject {
  id: string;
  name: string;
  stored: boolean;
  mayEdit: boolean;
  document: () => string | Promise<string>;
}

export function launchUrl(id: string, mode: 'once' | 'automate'): string {
  return `/launch?workflow=${encodeURIComponent(id)}&mode=${mode}`;
}

/** What can be done with a workflow as a whole, from the list and from the editor alike. */
export function createWorkflowMenu(
  options: { onDeleted?: () => void } = {},
): (workflow: Subject) => (MenuItem | false)[] {
  const navigate = useNavigate();
  const deletion = createMutation(DeleteWorkflow, { success: 'Workflow deleted' });

  async function exportFile({ id, document }: Subject): Promise<void> {
    try {
      const text = await document();
      downloadText(`${id}.${text.trimStart().startsWith('{') ? 'json' : 'yaml'}`, text);
    } catch (error) {
      toast.error(asApiError(error).message);
    }
  }

  async function remove({ id, name }: Subject): Promise<void> {
    const message = 'All its versions go with it. Its runs stay in the history.';
    if ((await confirmDelete(name, message, 'Delete workflow')) && (await deletion.run({ id })))
      options.onDeleted?.();
  }

  return (workflow) => {
    const id = encodeURIComponent(workflow.id);

    return [
      workflow.stored && { label: 'Show runs', icon: List, onSelect: () => navigate(`/runs?workflow=${id}`) },
      { label: 'Export', icon: Download, onSelect: () => exportFile(workflow) },
      workflow.stored &&
        can('AUTHOR') && {
          label: 'Duplicate',
          icon: Copy,
          onSelect: () => navigate(`/workflows/new?copy=${id}`),
        },
      workflow.stored && workflow.mayEdit && deleteItem(() => remove(workflow)),
    ];
  };
}
