; One day's deliveries. Neither the farm nor the harbour has a charger, so a van that goes to
; either stays there.

(define (problem monday)
  (:domain fleet)
  (:objects depot market old-town farm harbour - place
            cake pump engine - parcel
            red-van blue-van hired-van - van
            bike courier - bike)
  (:init (road depot market) (road market depot)
         (long-road depot farm) (long-road farm depot)
         (long-road market harbour) (long-road harbour market)
         (lane depot market) (lane market depot) (lane market old-town) (lane old-town market)
         (charger depot)
         (at red-van depot) (charged red-van) (at blue-van market)
         (at hired-van depot) (charged hired-van)
         (at bike depot) (at courier old-town)
         (lies cake depot) (lies pump depot) (lies engine market)
         (heavy pump) (heavy engine))
  (:goal (and (lies cake old-town) (lies pump farm) (lies engine harbour))))
