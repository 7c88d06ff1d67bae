import { useNavigate } from '@solidjs/router';
import { type JSX, onCleanup } from 'solid-js';
import { subscribe } from '../graphql/client.ts';
import { graphql } from '../graphql/graphql.ts';
import { isDesktopOn } from './desktop.ts';
import { type Notice, NoticeFields, noticeHref } from './notices.ts';

const NoticeAdded = graphql(
  `
    subscription NoticeAdded {
      notificationAdded {
        ...NoticeFields
      }
    }
  `,
  [NoticeFields],
);

export default function DesktopNotifier(): JSX.Element {
  const navigate = useNavigate();

  function show(notice: Notice): void {
    if (!isDesktopOn() || notice.muted) return;
    // With a tag, several open tabs show one notification between them.
    const shown = new Notification(notice.title, { body: notice.body, tag: `watchbill-${notice.id}` });
    shown.addEventListener('click', () => {
      window.focus();
      navigate(noticeHref(notice));
      shown.close();
    });
  }

  onCleanup(subscribe(NoticeAdded, {}, { onData: (data) => show(data.notificationAdded) }));
  return null;
}
