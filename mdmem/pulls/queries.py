"""What is asked of GitHub's GraphQL API. One request gives a page of pull requests with their review comments."""

_THREADS = """
fragment threads on PullRequestReviewThreadConnection {
  pageInfo { hasNextPage endCursor }
  nodes {
    path line startLine originalLine originalStartLine
    opening: comments(first: 1) { nodes { diffHunk } }
    comments(first: 50) { totalCount nodes { body isMinimized author { __typename login } } }
  }
}
"""

PAGE = (
    """
query Page($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequestTemplates { body }
    pullRequests(states: MERGED, first: $size, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}) {
      totalCount
      pageInfo { hasNextPage endCursor }
      nodes {
        number title body mergedAt updatedAt
        author { __typename login }
        mergeCommit { oid }
        commits(first: 100) { nodes { commit { oid } } }
        reviewThreads(first: 10) { ...threads }
      }
    }
  }
}
"""
    + _THREADS
)

MORE_THREADS = (
    """
query MoreThreads($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) { reviewThreads(first: 50, after: $after) { ...threads } }
  }
}
"""
    + _THREADS
)
