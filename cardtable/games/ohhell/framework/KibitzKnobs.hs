{-# LANGUAGE NoOverloadedStrings #-}
-- | The values of a bot's knobs, which are the program's arguments: @lean=0.5@.
module KibitzKnobs (whole, fraction) where

import System.Environment (getArgs)
import System.IO.Unsafe (unsafePerformIO)

-- | Each has the type of the literal that it stands in for.
whole :: Num a => String -> a
whole = fromInteger . read . knob

fraction :: Fractional a => String -> a
fraction name = realToFrac (read (knob name) :: Double)

knob :: String -> String
knob name = maybe (error ("no value for the knob " ++ name)) (drop 1) (lookup name settings)

{-# NOINLINE settings #-}
settings :: [(String, String)]
settings = map (break (== '=')) (unsafePerformIO getArgs)
