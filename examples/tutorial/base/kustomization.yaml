resources:
- web.yaml
- search.yaml
