; A small delivery fleet. Vans drive on roads, and cargo bikes ride on lanes, which lead into the
; old town. A bike cannot carry anything heavy. An electric van needs a charge for each long road.

(define (domain fleet)
  (:requirements :strips :typing :negative-preconditions :multi-agent :unfactored-privacy)
  (:types place parcel vehicle - object
          van bike - vehicle)
  (:predicates (at ?v - vehicle ?p - place) (lies ?x - parcel ?p - place)
               (in ?x - parcel ?v - vehicle) (heavy ?x - parcel)
               (road ?a ?b - place) (long-road ?a ?b - place) (lane ?a ?b - place)
               (charged ?v - van) (charger ?p - place))

  (:action drive
    :agent ?v - van
    :parameters (?from ?to - place)
    :precondition (and (at ?v ?from) (road ?from ?to))
    :effect (and (not (at ?v ?from)) (at ?v ?to)))

  (:action drive-far
    :agent ?v - van
    :parameters (?from ?to - place)
    :precondition (and (at ?v ?from) (long-road ?from ?to) (charged ?v))
    :effect (and (not (at ?v ?from)) (at ?v ?to) (not (charged ?v))))

  (:action charge
    :agent ?v - van
    :parameters (?p - place)
    :precondition (and (at ?v ?p) (charger ?p))
    :effect (charged ?v))

  (:action ride
    :agent ?v - bike
    :parameters (?from ?to - place)
    :precondition (and (at ?v ?from) (lane ?from ?to))
    :effect (and (not (at ?v ?from)) (at ?v ?to)))

  (:action load
    :agent ?v - van
    :parameters (?x - parcel ?p - place)
    :precondition (and (at ?v ?p) (lies ?x ?p))
    :effect (and (not (lies ?x ?p)) (in ?x ?v)))

  (:action pick-up
    :agent ?v - bike
    :parameters (?x - parcel ?p - place)
    :precondition (and (at ?v ?p) (lies ?x ?p) (not (heavy ?x)))
    :effect (and (not (lies ?x ?p)) (in ?x ?v)))

  (:action drop
    :agent ?v - vehicle
    :parameters (?x - parcel ?p - place)
    :precondition (and (at ?v ?p) (in ?x ?v))
    :effect (and (not (in ?x ?v)) (lies ?x ?p))))
