"""Alpha-beta for Go with no table, where the nodes are the answer: `search`, and its compiled `kernel`."""
