apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.library.test}
spec:
  group: library.test
  scope: Namespaced
  names: {kind: Shelf, plural: shelves, singular: shelf, shortNames: [sh]}
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns: [{name: Room, type: string, jsonPath: .spec.room}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [room]
            x-kubernetes-validations:
            - {rule: "!has(self.reserved) || self.reserved <= self.capacity", message: more is reserved than fits}
            properties:
              room: {type: string, pattern: "^[a-z]+-[0-9]+$"}
              access: {type: string, enum: [Open, Staff], default: Open}
              capacity: {type: integer, minimum: 1, maximum: 500, default: 100}
              reserved: {type: integer, minimum: 0}
              width: {x-kubernetes-int-or-string: true}
              dustEvery: {type: string, pattern: "^[0-9]+(h|m)$"}
              tags: {type: object, additionalProperties: {type: string, maxLength: 20}}
              boards:
                type: array
                maxItems: 3
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, minLength: 1}
                    lit: {type: boolean}
---
apiVersion: library.test/v1
kind: Shelf
metadata: {name: poetry, namespace: library}
spec:
  room: east-2
  access: Open
  capacity: 40
  reserved: 39
  dustEvery: 48h
  tags: {genre: poetry}
  boards: [{name: top, lit: true}, {name: bottom}]
---
apiVersion: library.test/v1
kind: Shelf
metadata: {name: maps, namespace: library}
spec: {room: cellar-1, access: Staff, width: 80%, boards: [{name: drawer, lit: false}]}
