# The readings of ../scenarios. Each test is exact, so a call that it does not expect fails it.
# `<<: *market` takes all fields of the first reading, and the fields after it replace some.

- name: two lower sensors make a bin half full
  exact: true
  steps:
    - send:
        node: Market bin
        payload: &market
          islandId: 1
          islandName: Market
          timestamp: 2024-06-01T06:00:00Z
          temperature: 15
          blocked: 0
          low1: 0
          low2: 0
          low3: 0
          high1: 0
          high2: 0
          high3: 0
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T06:30:00Z, temperature: 17, low2: 1 }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T07:00:00Z, temperature: 21, low2: 1 }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T07:30:00Z, temperature: 24, low1: 1 }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T08:00:00Z, temperature: 24, low1: 1, low3: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }

- name: a bin that fills up calls the planner, then the truck, until it is emptied
  exact: true
  steps:
    - send:
        node: Market bin
        payload: { <<: *market, temperature: 18, low1: 1 }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T06:30:00Z, temperature: 19, low1: 1, low2: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T07:00:00Z, temperature: 22, low1: 1, low2: 1, low3: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T07:30:00Z, temperature: 24, low1: 1, low2: 1, low3: 1, high2: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T08:00:00Z, temperature: 25, low1: 1, low2: 1, low3: 1, high1: 1, high2: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - expect: { name: refuse truck, topic: almost-full, payload: L2 Market 90% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T08:30:00Z, temperature: 25, low1: 1, low2: 1, low3: 1, high1: 1, high2: 1, high3: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - expect: { name: refuse truck, topic: almost-full, payload: L2 Market 90% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T09:00:00Z, temperature: 23 }

- name: an uneven load counts by any two sensors, or by the middle upper one
  exact: true
  steps:
    - send:
        node: Market bin
        payload: { <<: *market, temperature: 20, low3: 1 }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T06:30:00Z, temperature: 20, low2: 1, low3: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T07:00:00Z, temperature: 21, low2: 1, low3: 1, high3: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T07:30:00Z, temperature: 21, low2: 1, low3: 1, high2: 1, high3: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - expect: { name: refuse truck, topic: almost-full, payload: L2 Market 90% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T08:00:00Z, temperature: 20 }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T08:30:00Z, temperature: 19, low1: 1, high2: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T09:00:00Z, temperature: 19, low1: 1, low3: 1, high1: 1, high3: 1 }
    - expect: { name: route planner, topic: half-full, payload: L1 Market 50% }
    - expect: { name: refuse truck, topic: almost-full, payload: L2 Market 90% }

- name: a blocked mouth calls the repair crew until it is clear
  exact: true
  steps:
    - send:
        node: Market bin
        payload: { <<: *market, temperature: 16 }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T06:30:00Z, temperature: 16, blocked: 1 }
    - expect: { name: repair crew, topic: blocked, payload: L3 Market stuck }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T07:00:00Z, temperature: 17, blocked: 1, low1: 1 }
    - expect: { name: repair crew, topic: blocked, payload: L3 Market stuck }
    - wait: 1s
    - send:
        node: Market bin
        payload: { <<: *market, timestamp: 2024-06-01T07:30:00Z, temperature: 17, low1: 1 }

- name: 60 degrees or more calls the fire brigade
  exact: true
  steps:
    - send:
        node: Harbour bin
        payload: &harbour
          <<: *market
          islandId: 2
          islandName: Harbour
          temperature: 19
          low2: 1
    - wait: 1s
    - send:
        node: Harbour bin
        payload: { <<: *harbour, timestamp: 2024-06-01T06:30:00Z, temperature: 34 }
    - wait: 1s
    - send:
        node: Harbour bin
        payload: { <<: *harbour, timestamp: 2024-06-01T07:00:00Z, temperature: 58 }
    - wait: 1s
    - send:
        node: Harbour bin
        payload: { <<: *harbour, timestamp: 2024-06-01T07:30:00Z, temperature: 63 }
    - expect: { name: fire brigade, topic: fire, payload: L4 Harbour 63°C }
    - wait: 1s
    - send:
        node: Harbour bin
        payload: { <<: *harbour, timestamp: 2024-06-01T08:00:00Z, temperature: 88 }
    - expect: { name: fire brigade, topic: fire, payload: L4 Harbour 88°C }
    - wait: 1s
    - send:
        node: Harbour bin
        payload: { <<: *harbour, timestamp: 2024-06-01T08:30:00Z, temperature: 41, low2: 0 }
